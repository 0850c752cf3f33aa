// nvcc checks much of a template only when it is instantiated.
#include <clang/Parse/Parser.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Template.h>

#include "../diagnostics.h"

namespace scalepy {
namespace {

struct Fault {
  SourceLocation place;
  std::string message;
};

// Takes the errors of the template that is being parsed, but not those of what it instantiates.
class Trial {
 public:
  const std::optional<Fault> &fault() const { return fault_; }

 private:
  bool takes(const Diagnostic &diagnostic) {
    if (!is_error(diagnostic) || sema().CodeSynthesisContexts.size() != depth_) return false;
    // A syntax error stands, unless an earlier fault may have caused it.
    if (!fault_ && diagnostic.getID() >= diag::DIAG_START_SEMA)
      fault_ = {diagnostic.getLocation(), text_of(diagnostic)};
    return fault_.has_value();
  }

  std::optional<Fault> fault_;
  size_t depth_ = sema().CodeSynthesisContexts.size();
  Interception interception_{[this](const Diagnostic &diagnostic) { return takes(diagnostic); }};
};

RULE(late_checks,
     "A function template with a fault is parsed again if it is instantiated, when its types are complete. "
     "If it never is, the fault is a warning.");
struct Body {
  Decl *declaration;
  CachedTokens tokens;
  Trial trial;
};
std::unique_ptr<Body> body;
bool in_try_block = false;
std::vector<std::pair<const FunctionDecl *, Fault>> postponed;

// A trial takes time, and these libraries are large and have no faults.
bool deserves_trial(const Decl *declaration) {
  if (is_users(declaration)) return true;
  StringRef outermost;
  for (const DeclContext *scope = declaration->getDeclContext(); scope; scope = scope->getParent())
    if (const auto *named = dyn_cast<NamespaceDecl>(scope)) outermost = named->getName();
  return !llvm::is_contained({"std", "__gnu_cxx", "cuda", "cub", "thrust"}, outermost);
}

// At a template's constructor initializers or opening brace.
void begin_body(Parser &parser, Decl *declaration) {
  FunctionDecl *function = declaration ? declaration->getAsFunction() : nullptr;
  if (body || !function || !function->isDependentContext() || function->isLateTemplateParsed() ||
      function->isInvalidDecl() || function->getParentFunctionOrMethod(true) || !deserves_trial(function) ||
      in_try_block)
    return;
  CachedTokens tokens;
  parser.LexTemplateFunctionForLateParsing(tokens);
  auto again = std::make_unique<Token[]>(tokens.size() + 1);
  *llvm::copy(tokens, again.get()) = parser.Tok;
  parser.PP.EnterTokenStream(std::move(again), tokens.size() + 1, true, true);
  parser.PP.Lex(parser.Tok);
  body.reset(new Body{declaration, std::move(tokens), {}});
}

void end_body(Decl *declaration) {
  if (!body || body->declaration != declaration) return;
  const std::unique_ptr<Body> ended = std::move(body);
  if (!ended->trial.fault()) return;
  FunctionDecl *function = declaration->getAsFunction();
  function->setBody(nullptr);
  for (Decl *local : llvm::to_vector(function->decls()))
    if (!isa<ParmVarDecl>(local)) function->removeDecl(local);
  function->InvalidDecl = declaration->InvalidDecl = false;
  sema().DiscardCleanupsInEvaluationContext();
  sema().MarkAsLateParsedTemplate(function, declaration, ended->tokens);
  postponed.emplace_back(function, *ended->trial.fault());
}

// The second parse must not find what was declared after the template.
struct Horizon {
  SourceLocation place;
  size_t depth = 0;
} horizon;

Horizon horizon_for(Decl *declaration) {
  const FunctionDecl *function = declaration ? declaration->getAsFunction() : nullptr;
  if (!function || !function->isLateTemplateParsed()) return horizon;
  return {sema().LateParsedTemplateMap[function]->Toks.front().getLocation(),
          sema().CodeSynthesisContexts.size()};
}

bool hide_later_names(LookupResult &result, bool found) {
  if (horizon.place.isInvalid() || horizon.depth != sema().CodeSynthesisContexts.size() || !found)
    return found;
  LookupResult::Filter filter = result.makeFilter();
  while (filter.hasNext()) {
    const Decl *first = filter.next()->getCanonicalDecl();
    const auto *function = first->getAsFunction();
    if (first->getDeclContext()->getRedeclContext()->isFileContext() &&
        first->getLexicalDeclContext()->getRedeclContext()->isFileContext() &&
        first->getLocation().isValid() && !(function && function->isImplicit()) &&
        sources().isBeforeInTranslationUnit(horizon.place, first->getLocation()))
      filter.erase();
  }
  filter.done();
  return !result.empty();
}

AROUND(void, Parser, ParseConstructorInitializer, Decl *constructor) {
  const llvm::SaveAndRestore limit(horizon, horizon_for(constructor));
  begin_body(self, constructor);
  next(self, constructor);
  if (body && body->declaration == constructor && self.Tok.isNot(tok::l_brace)) {
    const std::optional<Fault> fault = std::exchange(body, nullptr)->trial.fault();
    if (fault) fail(fault->place, fault->message);
  }
}
AROUND(Decl *, Parser, ParseFunctionStatementBody, Decl *declaration, Parser::ParseScope &scope) {
  const llvm::SaveAndRestore limit(horizon, horizon_for(declaration));
  begin_body(self, declaration);
  WITH_OPTION(SpellChecking, language().SpellChecking && !body && horizon.place.isInvalid());
  Decl *parsed = next(self, declaration, scope);
  end_body(declaration);
  return parsed;
}
// The handlers are parsed out of our reach, so the initializers before them get no trial.
AROUND(Decl *, Parser, ParseFunctionTryBlock, Decl *declaration, Parser::ParseScope &scope) {
  const llvm::SaveAndRestore trying(in_try_block, true);
  return next(self, declaration, scope);
}
AROUND(bool, Sema, LookupName, LookupResult &result, Scope *scope, bool creates_builtins, bool is_c) {
  return hide_later_names(result, next(self, result, scope, creates_builtins, is_c));
}
AROUND(bool, Sema, LookupParsedName, LookupResult &result, Scope *scope, CXXScopeSpec *qualifier,
       QualType object, bool creates_builtins, bool enters) {
  return hide_later_names(result, next(self, result, scope, qualifier, object, creates_builtins, enters));
}
AROUND(void, Sema, ActOnEndOfTranslationUnit) {
  next(self);
  // Only the device's side sees every use.
  for (const auto &[function, fault] : postponed)
    if (is_device_pass() && function->isLateTemplateParsed())
      warn(fault.place, unnumbered, fault.message + ", in a template that is not instantiated");
}

RULE(unused_default_argument,
     "A fault in a template's default argument counts only if that argument is used.");
llvm::DenseMap<SourceLocation, Fault> faulty_defaults;
AROUND(void, Sema, ActOnParamDefaultArgument, Decl *parameter, SourceLocation equals, Expr *value) {
  if (!parameter || !deserves_trial(parameter) ||
      (!self.CurContext->isDependentContext() && !self.getCurScope()->getTemplateParamParent()))
    return next(self, parameter, equals, value);
  const Trial trial;
  next(self, parameter, equals, value);
  if (!trial.fault()) return;
  parameter->InvalidDecl = false;
  faulty_defaults[parameter->getLocation()] = *trial.fault();
}
AROUND(bool, Sema, InstantiateDefaultArgument, SourceLocation call, FunctionDecl *function,
       ParmVarDecl *parameter) {
  const auto found = faulty_defaults.find(parameter->getLocation());
  if (found == faulty_defaults.end()) return next(self, call, function, parameter);
  fail(found->second.place, found->second.message);
  note(call, "the default argument is used here");
  return true;
}

RULE(own_default_argument, "Parameters hide no names from default arguments, as in `int count = count`.");
bool look_past_parameter(LookupResult &result, llvm::function_ref<bool()> look) {
  const bool found = look();
  const auto &context = sema().currentEvaluationContext();
  auto *parameter = result.isSingleResult() ? dyn_cast<ParmVarDecl>(result.getFoundDecl()) : nullptr;
  const auto *defaulted = dyn_cast_or_null<ParmVarDecl>(context.ManglingContextDecl);
  if (!parameter || !defaulted || parameter->getFunctionScopeDepth() != defaulted->getFunctionScopeDepth() ||
      context.isUnevaluated())
    return found;
  sema().IdResolver.RemoveDecl(parameter);
  result.clear();
  const bool is_outside = look();
  sema().IdResolver.AddDecl(parameter);
  return is_outside || (result.clear(), look());
}
AROUND(bool, Sema, LookupName, LookupResult &result, Scope *scope, bool creates_builtins, bool is_c) {
  return look_past_parameter(result, [&] { return next(self, result, scope, creates_builtins, is_c); });
}
AROUND(bool, Sema, LookupParsedName, LookupResult &result, Scope *scope, CXXScopeSpec *qualifier,
       QualType object, bool creates_builtins, bool enters) {
  return look_past_parameter(
      result, [&] { return next(self, result, scope, qualifier, object, creates_builtins, enters); });
}

RULE(member_templates,
     "`object.member<N>()` needs no `template` keyword if the primary template has that member.");
AROUND(TemplateNameKind, Sema, isTemplateName, Scope *scope, CXXScopeSpec &qualifier, bool has_keyword,
       const UnqualifiedId &name, ParsedType object, bool enters, Sema::TemplateTy &found, bool &is_unknown,
       bool disambiguates) {
  const TemplateNameKind kind =
      next(self, scope, qualifier, has_keyword, name, object, enters, found, is_unknown, disambiguates);
  if (kind != TNK_Non_template || !is_unknown || !object ||
      name.getKind() != UnqualifiedIdKind::IK_Identifier)
    return kind;
  QualType type = Sema::GetTypeFromParser(object).getNonReferenceType();
  if (type->isPointerType()) type = type->getPointeeType();
  const auto *specialization = type.getCanonicalType()->getAs<TemplateSpecializationType>();
  const auto *primary =
      specialization
          ? dyn_cast_or_null<ClassTemplateDecl>(specialization->getTemplateName().getAsTemplateDecl())
          : nullptr;
  const CXXRecordDecl *members = primary ? primary->getTemplatedDecl()->getDefinition() : nullptr;
  if (!members || !members->lookup(name.Identifier).find_first<FunctionTemplateDecl>()) return kind;
  is_unknown = false;
  return self.ActOnTemplateName(scope, qualifier, name.getBeginLoc(), name, object, enters, found);
}

// nvcc parses a template again for each instantiation, so the keyword may be missing wherever the first parse
// can take the brackets for comparisons. Nobody means `a.b < c > (d)`, but `f(a.b < c, d > (e))` is common.
RULE(template_calls, "`object.member<N>(x)` and `T::member<N>(x)` need no `template` keyword.");
llvm::DenseSet<const IdentifierInfo *> member_template_names;
AROUND(void, SemaCUDA, maybeAddHostDeviceAttrs, FunctionDecl *function, const LookupResult &previous) {
  if (isa<CXXMethodDecl>(function) && function->getDescribedFunctionTemplate() && function->getIdentifier() &&
      is_users(function))
    member_template_names.insert(function->getIdentifier());
  next(self, function, previous);
}

// At a name that `<` follows.
bool begins_template_call(Parser &parser) {
  const bool may_have_commas = member_template_names.contains(parser.Tok.getIdentifierInfo());
  int angles = 1, brackets = 0;
  for (unsigned ahead = 2;; ++ahead) {
    const tok::TokenKind kind = parser.GetLookAheadToken(ahead).getKind();
    brackets +=
        (kind == tok::l_paren || kind == tok::l_square) - (kind == tok::r_paren || kind == tok::r_square);
    if (brackets < 0 || llvm::is_contained({tok::eof, tok::semi, tok::l_brace, tok::r_brace}, kind))
      return false;
    if (brackets) continue;
    const prec::Level level = getBinOpPrecedence(kind, true, true);
    if (kind == tok::comma ? angles == 1 && !may_have_commas
                           : level > prec::Unknown && level < prec::Relational)
      return false;
    angles += (kind == tok::less) - (kind == tok::greater) - 2 * (kind == tok::greatergreater && angles > 1);
    if (!angles) return parser.GetLookAheadToken(ahead + 1).is(tok::l_paren);
  }
}
AROUND(Parser::TPResult, Parser, isTemplateArgumentList, unsigned skipped) {
  const bool is_call = skipped == 1 && self.Tok.is(tok::identifier) && is_users(self.Tok.getLocation()) &&
                       begins_template_call(self);
  return is_call ? Parser::TPResult::True : next(self, skipped);
}

RULE(typename_keyword,
     "`T::Type()`, `(T::Type)(x)`, `f<T::Type>()` and `sizeof(T::Type)` need no `typename`.");
llvm::DenseSet<SourceLocation> called_names;
// What stands for the type between the instantiation of the name and that of its call.
llvm::DenseMap<Expr *, TypeSourceInfo *> called_types;
AROUND(ExprResult, Sema, BuildQualifiedDeclarationNameExpr, CXXScopeSpec &qualifier,
       const DeclarationNameInfo &name, bool is_address, TypeSourceInfo **as_type) {
  if (self.isSFINAEContext() || (!as_type && !called_names.contains(name.getLoc())))
    return next(self, qualifier, name, is_address, as_type);
  const Interception missing(
      [](const Diagnostic &diagnostic) { return diagnostic.getID() == diag::err_typename_missing; });
  if (as_type) return next(self, qualifier, name, is_address, as_type);
  TypeSourceInfo *type = nullptr;
  const ExprResult built = next(self, qualifier, name, is_address, &type);
  if (!type) return built;
  Expr *stand_in = new (self.Context) OpaqueValueExpr(name.getLoc(), self.Context.IntTy, VK_PRValue);
  called_types[stand_in] = type;
  return stand_in;
}
// In the template, it notes a name that may turn out to be a type. In an instantiation, it gives that type.
TypeSourceInfo *type_in_place_of(Expr *operand) {
  if (const auto *name = dyn_cast<DependentScopeDeclRefExpr>(operand); name && is_users(name->getLocation()))
    called_names.insert(name->getLocation());
  return isa<OpaqueValueExpr>(operand) ? called_types.lookup(operand) : nullptr;
}
AROUND(ExprResult, Sema, ActOnCallExpr, Scope *scope, Expr *callee, SourceLocation opening,
       MultiExprArg arguments, SourceLocation closing, Expr *launch) {
  Expr *bare = arguments.size() == 1 ? callee->IgnoreParens() : callee;
  if (TypeSourceInfo *type = type_in_place_of(bare))
    return self.BuildCXXTypeConstructExpr(type, opening, arguments, closing, false);
  if (auto *overloads = dyn_cast<OverloadExpr>(callee))
    for (const TemplateArgumentLoc &argument : overloads->template_arguments())
      if (argument.getArgument().getKind() == TemplateArgument::Expression)
        if (TypeSourceInfo *type = type_in_place_of(argument.getArgument().getAsExpr()->IgnoreImplicit()))
          const_cast<TemplateArgumentLoc &>(argument) = {TemplateArgument(type->getType()), type};
  return next(self, scope, callee, opening, arguments, closing, launch);
}

RULE(later_operators, "A template finds an operator that is declared after it, if there is no other.");
ExprResult with_later_operators(OverloadedOperatorKind kind, const UnresolvedSetImpl &known,
                                llvm::function_ref<ExprResult(const UnresolvedSetImpl &)> build) {
  if (!sema().inTemplateInstantiation()) return build(known);
  bool was_declared_later = false;
  {
    const Interception late([&](const Diagnostic &diagnostic) {
      return diagnostic.getID() == diag::err_not_found_by_two_phase_lookup && (was_declared_later = true);
    });
    if (ExprResult built = build(known); !was_declared_later) return built;
  }
  UnresolvedSet<8> all;
  for (DeclContext *scope = sema().CurContext; scope; scope = scope->getParent())
    if (scope->isFileContext())
      for (NamedDecl *each : scope->lookup(sema().Context.DeclarationNames.getCXXOperatorName(kind)))
        all.addDecl(each);
  return build(all);
}
AROUND(ExprResult, Sema, CreateOverloadedBinOp, SourceLocation place, BinaryOperatorKind kind,
       const UnresolvedSetImpl &known, Expr *left, Expr *right, bool by_arguments, bool rewrites,
       FunctionDecl *defaulted) {
  return with_later_operators(
      BinaryOperator::getOverloadedOperator(kind), known, [&](const UnresolvedSetImpl &functions) {
        return next(self, place, kind, functions, left, right, by_arguments, rewrites, defaulted);
      });
}
AROUND(ExprResult, Sema, CreateOverloadedUnaryOp, SourceLocation place, UnaryOperatorKind kind,
       const UnresolvedSetImpl &known, Expr *operand, bool by_arguments) {
  return with_later_operators(UnaryOperator::getOverloadedOperator(kind), known,
                              [&](const UnresolvedSetImpl &functions) {
                                return next(self, place, kind, functions, operand, by_arguments);
                              });
}

RULE(packless_templates,
     "Of two function templates with the same parameters, one without a pack is preferred.");
AROUND(FunctionTemplateDecl *, Sema, getMoreSpecializedTemplate, FunctionTemplateDecl *first,
       FunctionTemplateDecl *second, SourceLocation place, TemplatePartialOrderingContext use, unsigned count,
       QualType first_object, QualType second_object, bool is_reversed, bool is_partial) {
  if (auto *better =
          next(self, first, second, place, use, count, first_object, second_object, is_reversed, is_partial))
    return better;
  const auto has_pack = [](const FunctionTemplateDecl *each) {
    return each->getTemplateParameters()->hasParameterPack();
  };
  const auto is_same = [&](const ParmVarDecl *left, const ParmVarDecl *right) {
    return !left->getType()->isDependentType() && self.Context.hasSameType(left->getType(), right->getType());
  };
  if (has_pack(first) == has_pack(second) || !is_users(first) ||
      !llvm::equal(first->getTemplatedDecl()->parameters(), second->getTemplatedDecl()->parameters(),
                   is_same))
    return nullptr;
  return has_pack(first) ? second : first;
}

// Outside of templates it is one of the errors that pass. Here it must not make a deduction fail.
RULE(restricted_values, "`T __restrict__` is `T` when that is no pointer.");
AROUND(QualType, Sema, BuildQualifiedType, QualType type, SourceLocation place, Qualifiers qualifiers,
       const DeclSpec *written) {
  if (self.inTemplateInstantiation() && !type.isNull() && !type->isDependentType() &&
      !type->isAnyPointerType() && !type->isReferenceType() && !type->isMemberPointerType())
    qualifiers.removeRestrict();
  return next(self, type, place, qualifiers, written);
}

RULE(auto_parameters, "A function may have an `auto` parameter before C++20.");
AROUND(Decl *, Sema, ActOnParamDeclarator, Scope *scope, Declarator &declarator,
       SourceLocation explicit_this) {
  WITH_OPTION(CPlusPlus20,
              language().CPlusPlus20 || (declarator.getDeclSpec().getTypeSpecType() == TST_auto &&
                                         declarator.getContext() == DeclaratorContext::Prototype));
  return next(self, scope, declarator, explicit_this);
}

}  // namespace
}  // namespace scalepy
