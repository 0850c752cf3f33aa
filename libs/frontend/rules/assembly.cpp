// The templates of inline PTX, which nvcc reads more freely than GCC's rules allow.
#include <llvm/ADT/StringExtras.h>

#include "../diagnostics.h"

namespace scalepy {
namespace {

StringLiteral *literal(StringRef text, const Expr *replaced) {
  ASTContext &context = sema().Context;
  const QualType type = context.getStringLiteralArrayType(context.CharTy, text.size());
  return StringLiteral::Create(context, text, StringLiteralKind::Ordinary, false, type,
                               replaced->getBeginLoc());
}

// What follows a percent sign: an operand, maybe with a modifier, or one of GCC's escapes. All else is a
// name.
bool is_escape(StringRef rest) {
  if (rest.empty()) return false;
  if (llvm::isDigit(rest[0]) || StringRef("=[{|}").contains(rest[0])) return true;
  const StringRef word = rest.take_while([](char each) { return llvm::isAlnum(each) || each == '_'; });
  if (word.size() == 1) return rest.drop_front().starts_with("[");
  return !word.empty() && llvm::isAlpha(word[0]) && llvm::all_of(word.drop_front(), llvm::isDigit);
}

// The text that stands for an operand, by its number.
using Pieces = llvm::DenseMap<unsigned, std::string>;

std::string respell(StringRef text, const Pieces &pieces) {
  std::string result;
  while (true) {
    const size_t percent = text.find('%');
    result += text.take_front(percent);
    if (percent == StringRef::npos) return result;
    text = text.drop_front(percent + 1);
    StringRef after_number = text;
    if (unsigned operand; !after_number.consumeInteger(10, operand) && pieces.contains(operand)) {
      result += respell(pieces.at(operand), Pieces());
      text = after_number;
    } else {
      result += text.consume_front("%") || !is_escape(text) ? "%%" : "%";
    }
  }
}

// The constraints that were "C". Until their operands are known, they are one that clang has.
llvm::DenseSet<SourceLocation> text_constraints;

RULE(asm_registers, "PTX may name a register such as `%laneid` with a single percent sign.");
RULE(asm_text_operands, "An operand with the constraint `\"C\"` is constant text for the template.");
AROUND(StmtResult, Sema, ActOnGCCAsmStmt, SourceLocation place, bool is_simple, bool is_volatile,
       unsigned outputs, unsigned inputs, IdentifierInfo **names, MultiExprArg constraints,
       MultiExprArg operands, Expr *text, MultiExprArg clobbers, unsigned labels, SourceLocation closing) {
  const FunctionDecl *function = current_function();
  const auto *written = dyn_cast<StringLiteral>(text);
  // The host's side parses device lambdas and constexpr functions too.
  const bool may_be_ptx = function && space_of(function) != Space::Host && written && !is_simple;
  Pieces pieces;
  for (unsigned index = outputs; may_be_ptx && index < outputs + inputs; ++index) {
    const auto *constraint = dyn_cast<StringLiteral>(constraints[index]);
    if (!constraint ||
        (constraint->getString() != "C" && !text_constraints.contains(constraint->getBeginLoc())))
      continue;
    Expr *&operand = operands[index];
    if (!operand->getType()->isIntegerType()) {
      text_constraints.insert(constraint->getBeginLoc());
      constraints[index] = literal("X", constraint);
    }
    if (operand->isValueDependent() || operand->getType()->isIntegerType()) continue;
    const ExprResult address = self.DefaultFunctionArrayLvalueConversion(operand);
    const std::optional<std::string> piece =
        address.isUsable() ? address.get()->tryEvaluateString(self.Context) : std::nullopt;
    if (!piece)
      return fail(operand->getExprLoc(), "an operand with the constraint \"C\" must be constant text"),
             StmtError();
    pieces[index] = *piece;
    constraints[index] = literal("n", constraint);
    operand = self.ActOnIntegerConstant(operand->getExprLoc(), 0).get();
  }
  if (may_be_ptx)
    if (const std::string mended = respell(written->getString(), pieces); mended != written->getString())
      text = literal(mended, text);
  return next(self, place, is_simple, is_volatile, outputs, inputs, names, constraints, operands, text,
              clobbers, labels, closing);
}

}  // namespace
}  // namespace scalepy
