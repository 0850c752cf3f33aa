// Spellings. These rules stand between the preprocessor and the parser, and see each token once.
#include <clang/Lex/Preprocessor.h>

#include "../diagnostics.h"

namespace scalepy {
namespace {

class Respeller {
 public:
  using Read = void (*)(Preprocessor &, Token &);
  Respeller(Preprocessor &preprocessor, Read read) : preprocessor_(preprocessor), read_(read) {}

  void see(Token &token) {
    while (read_pragma(token) || drop_stray_unroll(token) || drop_needless_template(token)) token = read();
    give_main_a_type(token);
    expand_noinline(token);
    follow_launch(token);
    follow_asm(token);
    depth_ += nesting(token);
    previous_ = token.getKind();
  }

 private:
  Token read() {
    Token token;
    read_(preprocessor_, token);
    return token;
  }

  // They come next, and are seen like any others.
  void put_back(ArrayRef<Token> tokens, bool expands = false) {
    auto copy = std::make_unique<Token[]>(tokens.size());
    llvm::copy(tokens, copy.get());
    preprocessor_.EnterTokenStream(std::move(copy), tokens.size(), !expands, false);
  }

  bool take(tok::TokenKind kind) {
    const Token token = read();
    if (token.isNot(kind)) put_back(token);
    return token.is(kind);
  }

  Token make(const Token &at, tok::TokenKind kind, StringRef word = {}) {
    Token token;
    token.startToken();
    token.setKind(kind);
    token.setLocation(at.getLocation());
    if (!word.empty()) token.setIdentifierInfo(preprocessor_.getIdentifierInfo(word));
    return token;
  }

  bool read_pragma(const Token &hash) {
    if (hash.isNot(tok::hash) || !hash.getLocation().isMacroID()) return false;
    Token token = read();
    if (token.isNot(tok::identifier) || !token.getIdentifierInfo()->isStr("pragma"))
      return put_back(token), false;
    const auto line = [](const Token &each) { return sources().getExpansionLineNumber(each.getLocation()); };
    std::string text;
    while (token = read(), !token.isAnnotation() && token.isNot(tok::eof) && line(token) == line(hash))
      text += preprocessor_.getSpelling(token) + ' ';
    put_back(token);
    Token literal = make(hash, tok::string_literal);
    const SourceLocation place = sources().getExpansionLoc(hash.getLocation());
    preprocessor_.CreateString('"' + Lexer::Stringify(text) + '"', literal, place, place);
    put_back(
        {make(hash, tok::identifier, "_Pragma"), make(hash, tok::l_paren), literal, make(hash, tok::r_paren)},
        true);
    return true;
  }

  bool drop_stray_unroll(const Token &hint) {
    if (hint.isNot(tok::annot_pragma_loop_hint)) return false;
    const Token token = read();
    put_back(token);
    if (token.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::annot_pragma_loop_hint, tok::hash))
      return false;
    warn(hint.getLocation(), unnumbered, "no loop follows this pragma, which is ignored");
    return true;
  }

  bool drop_needless_template(const Token &keyword) {
    if (keyword.isNot(tok::kw_template) ||
        !llvm::is_contained({tok::period, tok::arrow, tok::coloncolon}, previous_))
      return false;
    const Token name = read(), after = read();
    put_back({name, after});
    return name.is(tok::identifier) && after.is(tok::l_paren);
  }

  void give_main_a_type(Token &token) {
    if (depth_ || token.isNot(tok::identifier) ||
        !llvm::is_contained({tok::unknown, tok::semi, tok::r_brace}, previous_) ||
        !token.getIdentifierInfo()->isStr("main"))
      return;
    warn(token.getLocation(), 938, "'main' lacks its return type, which is 'int'");
    put_back(token);
    token = make(token, tok::kw_int, "int");
  }

  // It cannot be a macro, because libstdc++ uses the name inside attributes.
  void expand_noinline(Token &token) {
    if (token.isNot(tok::kw___noinline__) ||
        llvm::is_contained({tok::l_paren, tok::comma, tok::coloncolon}, previous_))
      return;
    const Token opening = make(token, tok::l_paren), closing = make(token, tok::r_paren);
    put_back({opening, opening, make(token, tok::identifier, "noinline"), closing, closing});
    token = make(token, tok::kw___attribute, "__attribute__");
  }

  static int nesting(const Token &token) {
    return token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square) -
           token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square);
  }

  void follow_launch(Token &token) {
    if (!launch_depth_) {
      if (previous_ == tok::kw_operator) return;
      if (token.is(tok::lessless) && take(tok::less)) token.setKind(tok::lesslessless);
      if (token.is(tok::lesslessless)) launch_depth_ = 0;
      return;
    }
    if (*launch_depth_ == 0) {
      if ((token.is(tok::greatergreater) && take(tok::greater)) ||
          (token.is(tok::greater) && take(tok::greatergreater)))
        token.setKind(tok::greatergreatergreater);
      if (token.isOneOf(tok::greatergreatergreater, tok::semi)) return launch_depth_.reset();
      if (token.is(tok::l_brace) && (previous_ == tok::lesslessless || previous_ == tok::comma)) {
        put_back(token);
        token = make(token, tok::identifier, "dim3");
      }
    }
    *launch_depth_ += nesting(token);
  }

  void follow_asm(Token &token) {
    if (token.is(tok::kw_asm)) asm_depth_ = 0;
    if (!asm_depth_) return;
    if (*asm_depth_ == 1 && token.is(tok::string_literal) && previous_ == tok::r_paren) {
      put_back(token);
      token = make(token, tok::comma);
    }
    *asm_depth_ += nesting(token);
    if (token.is(tok::r_paren) && *asm_depth_ == 0) asm_depth_.reset();
  }

  Preprocessor &preprocessor_;
  Read read_;
  tok::TokenKind previous_ = tok::unknown;
  // How many brackets are open: in all, within a launch's sizes, and within an asm statement.
  int depth_ = 0;
  std::optional<int> launch_depth_, asm_depth_;
};

RULE(launch_brackets, "A launch's brackets may hold a space, and its sizes may be in braces.");
RULE(macro_pragmas, "A macro may expand to a `#pragma` line.");
RULE(noinline_keyword, "`__noinline__` may stand wherever an attribute can.");
RULE(needless_template, "The `template` keyword may precede a call of any function.");
RULE(asm_commas, "The operands of an `asm` statement need no commas between them.");
// The preprocessor calls this too, for directives and macro arguments. To let the parser look ahead, it calls
// it once more for each token that it keeps, and that is where such a token must be changed.
AROUND(void, Preprocessor, Lex, Token &token) {
  static bool is_keeping = false;
  const unsigned level = self.LexLevel;
  if (level == 0 && self.InCachingLexMode()) {
    const llvm::SaveAndRestore keeping(is_keeping, true);
    return next(self, token);
  }
  next(self, token);
  if (level != is_keeping || token.getFlag(Token::IsReinjected) || !session.compiler->hasSema()) return;
  static Respeller respeller(self, next);
  respeller.see(token);
}

RULE(unroll_pragmas, "An unroll pragma that is misplaced, repeated or negative is a warning.");
AROUND(bool, Sema, CheckLoopHintExpr, Expr *count, SourceLocation place, bool allows_zero) {
  const std::optional<llvm::APSInt> value =
      count->isValueDependent() || !count->getType()->isIntegralOrUnscopedEnumerationType()
          ? std::nullopt
          : count->getIntegerConstantExpr(self.Context);
  if (!value || !allows_zero) return next(self, count, place, allows_zero);
  if (!value->isNegative() && value->getActiveBits() < 32) return false;
  warn(place, 20168, "the count of an unroll pragma must be positive");
  // The parser drops the pragma. An instantiation must keep it, and then has a count beyond any loop's.
  return !self.inTemplateInstantiation();
}

}  // namespace
}  // namespace scalepy
