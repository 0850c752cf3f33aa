// Expressions, statements and declarations that nvcc and GCC accept, though standard C++ does not.
#include "../diagnostics.h"
#include "../emitted_code.h"

namespace scalepy {
namespace {

bool is_void_pointer(const Expr *operand) { return operand->getType()->isVoidPointerType(); }

bool is_void_arithmetic(BinaryOperatorKind kind, const Expr *left, const Expr *right) {
  if (!llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, kind)) return false;
  const auto is_count = [](const Expr *operand) {
    return operand->getType()->isIntegralOrUnscopedEnumerationType();
  };
  return is_void_pointer(left) ? is_count(right) || is_void_pointer(right)
                               : is_count(left) && is_void_pointer(right);
}

void give_null_a_type(Expr *&null, const Expr *pointer) {
  ASTContext &context = sema().Context;
  const QualType type = pointer->getType();
  if ((type->isPointerType() || type->isArrayType()) && !null->getType()->isPointerType() &&
      null->isNullPointerConstant(context, Expr::NPC_ValueDependentIsNotNull))
    null = sema()
               .ImpCastExprToType(null, context.getAdjustedParameterType(type).getUnqualifiedType(),
                                  CK_NullToPointer)
               .get();
}

RULE(negative_shifts, "A negative constant may be shifted left in a constant expression.");
ExprResult shift_as_unsigned(BinaryOperator *shift) {
  const QualType type = shift->getType();
  if (shift->getOpcode() != BO_Shl || !type->isSignedIntegerType()) return shift;
  const std::optional<llvm::APSInt> value = shift->getLHS()->getIntegerConstantExpr(sema().Context);
  if (!value || !value->isNegative()) return shift;
  shift->setType(sema().Context.getCorrespondingUnsignedType(type));
  shift->setLHS(sema().ImpCastExprToType(shift->getLHS(), shift->getType(), CK_IntegralCast).get());
  // An implicit cast would be stripped when a template is instantiated.
  const SourceLocation place = shift->getBeginLoc();
  return sema().BuildCStyleCastExpr(place, sema().Context.getTrivialTypeSourceInfo(type, place), place,
                                    shift);
}

// Clang's code generator would fold it to no value at all.
RULE(wide_shifts, "A shift by a constant of the operand's width or more shifts everything out.");
ExprResult bound_shift(ExprResult built) {
  ASTContext &context = sema().Context;
  auto *shift = dyn_cast_or_null<BinaryOperator>(built.get());
  if (!shift || !shift->isShiftOp() || shift->isValueDependent() || !shift->getType()->isIntegerType())
    return built;
  const unsigned width = context.getIntWidth(shift->getType());
  const std::optional<llvm::APSInt> count = shift->getRHS()->getIntegerConstantExpr(context);
  if (!count) return built;
  if (count->isNonNegative() && count->ult(width)) return shift_as_unsigned(shift);
  const SourceLocation place = shift->getOperatorLoc();
  const bool is_left = shift->getOpcode() == BO_Shl;
  shift->setRHS(sema().ActOnIntegerConstant(place, is_left ? 0 : width - 1).get());
  return sema().CreateBuiltinBinOp(place, is_left ? BO_And : BO_Shr, shift,
                                   sema().ActOnIntegerConstant(place, !is_left).get());
}

RULE(void_arithmetic, "A `void *` steps by bytes.");
RULE(ordered_null, "A pointer may be ordered against zero.");
ExprResult binary(SourceLocation place, BinaryOperatorKind kind, Expr *left, Expr *right,
                  llvm::function_ref<ExprResult(Expr *, Expr *)> build) {
  if (left->isTypeDependent() || right->isTypeDependent()) return build(left, right);
  if (BinaryOperator::isShiftOp(kind) && !sema().isSFINAEContext()) return bound_shift(build(left, right));
  if (BinaryOperator::isRelationalOp(kind) && !sema().isSFINAEContext()) {
    give_null_a_type(left, right);
    give_null_a_type(right, left);
  }
  if (!is_void_arithmetic(kind, left, right) || sema().isSFINAEContext()) return build(left, right);
  warn(place, 1143, "arithmetic on a pointer to void");
  WITH_OPTION(CPlusPlus, false);
  return build(left, right);
}
AROUND(ExprResult, Sema, ActOnBinOp, Scope *scope, SourceLocation place, tok::TokenKind token, Expr *left,
       Expr *right) {
  return binary(place, Sema::ConvertTokenKindToBinaryOpcode(token), left, right,
                [&](Expr *left, Expr *right) { return next(self, scope, place, token, left, right); });
}
AROUND(ExprResult, Sema, BuildBinOp, Scope *scope, SourceLocation place, BinaryOperatorKind kind, Expr *left,
       Expr *right, bool folds) {
  return binary(place, kind, left, right,
                [&](Expr *left, Expr *right) { return next(self, scope, place, kind, left, right, folds); });
}
AROUND(ExprResult, Sema, CreateBuiltinBinOp, SourceLocation place, BinaryOperatorKind kind, Expr *left,
       Expr *right, bool folds) {
  return binary(place, kind, left, right,
                [&](Expr *left, Expr *right) { return next(self, place, kind, left, right, folds); });
}

// Among Microsoft's extensions this is the only one that a cast from a pointer meets.
RULE(truncated_pointers, "A pointer may be cast to a narrower integer.");
bool may_truncate(const Expr *operand) {
  const QualType type = operand->getType();
  return language().MicrosoftExt ||
         (!type.isNull() && (type->isPointerType() || type->isArrayType()) && !sema().isSFINAEContext());
}
AROUND(ExprResult, Sema, BuildCStyleCastExpr, SourceLocation opening, TypeSourceInfo *type,
       SourceLocation closing, Expr *operand) {
  WITH_OPTION(MicrosoftExt,
              type->getType()->isIntegerType() ? may_truncate(operand) : language().MicrosoftExt);
  return next(self, opening, type, closing, operand);
}
AROUND(ExprResult, Sema, BuildCXXFunctionalCastExpr, TypeSourceInfo *written, QualType type,
       SourceLocation opening, Expr *operand, SourceLocation closing) {
  WITH_OPTION(MicrosoftExt, type->isIntegerType() ? may_truncate(operand) : language().MicrosoftExt);
  return next(self, written, type, opening, operand, closing);
}
AROUND(ExprResult, Sema, BuildCXXNamedCast, SourceLocation place, tok::TokenKind kind, TypeSourceInfo *type,
       Expr *operand, SourceRange angles, SourceRange parentheses) {
  WITH_OPTION(MicrosoftExt,
              type->getType()->isIntegerType() ? may_truncate(operand) : language().MicrosoftExt);
  return next(self, place, kind, type, operand, angles, parentheses);
}
AROUND(ExprResult, Sema, ActOnCXXNamedCast, SourceLocation place, tok::TokenKind kind, SourceLocation less,
       Declarator &type, SourceLocation greater, SourceLocation opening, Expr *operand,
       SourceLocation closing) {
  const bool may_be_integer = kind == tok::kw_reinterpret_cast && !type.getNumTypeObjects();
  WITH_OPTION(MicrosoftExt, may_be_integer ? may_truncate(operand) : language().MicrosoftExt);
  return next(self, place, kind, less, type, greater, opening, operand, closing);
}

bool is_variadic(const Expr *callee) {
  const auto takes_any = [](const NamedDecl *each) {
    const auto *function = dyn_cast<FunctionDecl>(each->getUnderlyingDecl());
    return function && function->isVariadic();
  };
  if (const auto *overloads = dyn_cast<OverloadExpr>(callee))
    return llvm::any_of(overloads->decls(), takes_any);
  if (const auto *member = dyn_cast<MemberExpr>(callee)) return takes_any(member->getMemberDecl());
  const auto *name = dyn_cast<DeclRefExpr>(callee);
  return name && takes_any(name->getDecl());
}

// Clang puts a trap in place of such a call, except for Microsoft's sake.
RULE(variadic_objects, "Any object may be passed through `...`, and to the device's `printf`.");
AROUND(ExprResult, Sema, ActOnCallExpr, Scope *scope, Expr *callee, SourceLocation opening,
       MultiExprArg arguments, SourceLocation closing, Expr *launch) {
  const auto is_object = [&](const Expr *argument) {
    const CXXRecordDecl *type =
        argument->getType().isNull() ? nullptr : argument->getType()->getAsCXXRecordDecl();
    return type && type->hasDefinition() && !type->isTriviallyCopyable();
  };
  const auto *name = dyn_cast<OverloadExpr>(callee);
  if (is_device_pass() && name && name->getName().isIdentifier() &&
      name->getName().getAsIdentifierInfo()->isStr("printf"))
    for (const Expr *argument : arguments.drop_front(!arguments.empty()))
      if (argument->getType()->isRecordType() && !name->getQualifier())
        warn(argument->getExprLoc(), unnumbered, "printf has no conversion for an object");
  WITH_OPTION(MSVCCompat, language().MSVCCompat || (is_variadic(callee) && !self.isUnevaluatedContext() &&
                                                    llvm::any_of(arguments, is_object)));
  return next(self, scope, callee, opening, arguments, closing, launch);
}

void find_plain_variables(const Stmt *statement, llvm::DenseSet<SourceLocation> &found) {
  if (const auto *declarations = dyn_cast<DeclStmt>(statement))
    for (const Decl *each : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(each))
        if (!variable->getType()->isReferenceType() && !variable->needsDestruction(sema().Context))
          found.insert(variable->getLocation());
  for (const Stmt *child : statement->children())
    if (child) find_plain_variables(child, found);
}

// The notes after clang's error name the variables that are jumped over.
RULE(skipped_initializers, "A `case` label may follow the initializer of a variable that has no destructor.");
AROUND(void, Sema, DiagnoseInvalidJumps, Stmt *body) {
  llvm::DenseSet<SourceLocation> plain;
  SmallVector<SourceLocation> labels;
  bool is_harmless = true;
  {
    const Interception jumps([&](const Diagnostic &diagnostic) {
      if (labels.empty()) find_plain_variables(body, plain);
      if (diagnostic.getID() == diag::err_switch_into_protected_scope)
        labels.push_back(diagnostic.getLocation());
      else
        is_harmless &= diagnostic.getID() == diag::note_protected_by_variable_init &&
                       plain.contains(diagnostic.getLocation());
      return true;
    });
    next(self, body);
  }
  if (!is_harmless) return next(self, body);
  for (SourceLocation label : labels) warn(label, 546, "a jump to this label skips an initializer");
}

bool is_all_zeros(const Expr *value) {
  if (const auto *list = dyn_cast<InitListExpr>(value)) return llvm::all_of(list->inits(), is_all_zeros);
  Expr::EvalResult result;
  return value->EvaluateAsInt(result, sema().Context) && result.Val.getInt().isZero();
}

// Calls `element` afresh for each assignment, since a tree cannot share its nodes.
void assign(llvm::function_ref<ExprResult()> element, Expr *value, std::vector<Expr *> &assignments) {
  const SourceLocation place = value->getBeginLoc();
  const ExprResult target = element();
  if (!target.isUsable() || (target.get()->getType()->isArrayType() && is_all_zeros(value))) return;
  SmallVector<Expr *> parts;
  if (const auto *list = dyn_cast<InitListExpr>(value)) llvm::append_range(parts, list->inits());
  if (const auto *text = dyn_cast<StringLiteral>(value))
    for (unsigned index = 0; index < text->getLength(); ++index)
      parts.push_back(sema().ActOnIntegerConstant(place, text->getCodeUnit(index)).get());
  if (!target.get()->getType()->isArrayType() || !isa<InitListExpr, StringLiteral>(value)) {
    const ExprResult assignment = sema().BuildBinOp(nullptr, place, BO_Assign, target.get(), value);
    if (assignment.isUsable()) assignments.push_back(sema().MaybeCreateExprWithCleanups(assignment.get()));
    return;
  }
  for (size_t index = 0; index < parts.size(); ++index) {
    const auto part = [&] {
      Expr *number = sema().ActOnIntegerConstant(place, index).get();
      return sema().CreateBuiltinArraySubscriptExpr(element().get(), place, number, place);
    };
    assign(part, parts[index], assignments);
  }
}

// Clang has C's empty initializer, which makes zeros. The given elements are then assigned.
RULE(variable_arrays, "An array of variable length may have an initializer.");
llvm::DenseMap<const Decl *, std::vector<Expr *>> array_assignments;
AROUND(void, Sema, AddInitializerToDecl, Decl *declaration, Expr *value, bool is_direct) {
  auto *array = dyn_cast_or_null<VarDecl>(declaration);
  if (!array || !value || !array->getType()->isVariableArrayType() ||
      !isa<InitListExpr, StringLiteral>(value))
    return next(self, declaration, value, is_direct);
  if (array->getDeclContext()->isDependentContext()) return array->setInit(value);
  if (!self.Context.getBaseElementType(array->getType()).isTrivialType(self.Context))
    return next(self, declaration, value, is_direct);
  {
    Expr *empty = self.BuildInitList(value->getBeginLoc(), {}, value->getEndLoc()).get();
    WITH_OPTION(CPlusPlus, false);
    next(self, declaration, empty, false);
  }
  std::vector<Expr *> assignments;
  assign([&] { return self.BuildDeclRefExpr(array, array->getType(), VK_LValue, array->getLocation()); },
         value, assignments);
  array_assignments[array] = std::move(assignments);
}
AROUND(void, CodeGen::CodeGenFunction, EmitDecl, const Decl &declaration, bool evaluates_condition) {
  next(self, declaration, evaluates_condition);
  for (const Expr *assignment : array_assignments.lookup(&declaration)) self.EmitIgnoredExpr(assignment);
}

// Clang heeds -fno-strict-return only for types without a destructor.
RULE(missing_return, "A function that runs off its end returns, whatever its type.");
AROUND(bool, const CodeGen::CodeGenModule, MayDropFunctionReturn, const ASTContext &, QualType) {
  return true;
}

RULE(qualified_overload,
     "A definition of `space::f` may add an overload to those that the namespace declares.");
FunctionDecl *possible_overload = nullptr;
AROUND(void, SemaCUDA, maybeAddHostDeviceAttrs, FunctionDecl *function, const LookupResult &previous) {
  possible_overload = !previous.empty() && function->getDeclContext()->isFileContext() ? function : nullptr;
  next(self, function, previous);
}
AROUND(Decl *, Sema, ActOnStartOfFunctionDef, Scope *scope, Declarator &declarator,
       MultiTemplateParamsArg parameters, SkipBodyInfo *skipping, Sema::FnBodyKind kind) {
  const Interception unmatched([](const Diagnostic &diagnostic) {
    if (diagnostic.getID() != diag::err_member_decl_does_not_match || !possible_overload) return false;
    possible_overload->InvalidDecl = false;
    return true;
  });
  return next(self, scope, declarator, parameters, skipping, kind);
}

RULE(boolean_arguments, "Any integer may be given for a template's `bool` parameter.");
AROUND(ExprResult, Sema, BuildConvertedConstantExpression, Expr *value, QualType type, CCEKind kind,
       NamedDecl *parameter) {
  if (kind == CCEKind::TemplateArg && type->isBooleanType() && !value->isTypeDependent() &&
      value->getType()->isIntegralOrUnscopedEnumerationType())
    value = self.PerformContextuallyConvertToBool(value).get();
  return next(self, value, type, kind, parameter);
}

// Clang stops at a constraint that the device lacks, and would blame the operands' uses on the next function.
RULE(host_constraints, "Host assembly may give a local constant to any of the host's registers.");
AROUND(StmtResult, Sema, ActOnGCCAsmStmt, SourceLocation start, bool is_simple, bool is_volatile,
       unsigned outputs, unsigned inputs, IdentifierInfo **names, MultiExprArg constraints,
       MultiExprArg operands, Expr *text, MultiExprArg clobbers, unsigned labels, SourceLocation end) {
  const StmtResult statement = next(self, start, is_simple, is_volatile, outputs, inputs, names, constraints,
                                    operands, text, clobbers, labels, end);
  self.CleanupVarDeclMarking();
  return statement;
}

RULE(odd_main, "`main` may lack its return type, and have parameters of other types.");
AROUND(Decl *, Sema, ActOnStartOfFunctionDef, Scope *scope, Declarator &declarator,
       MultiTemplateParamsArg parameters, SkipBodyInfo *skipping, Sema::FnBodyKind kind) {
  if (!declarator.getIdentifier() || !declarator.getIdentifier()->isStr("main") ||
      !self.CurContext->getRedeclContext()->isTranslationUnit() || declarator.getCXXScopeSpec().isSet())
    return next(self, scope, declarator, parameters, skipping, kind);
  bool is_odd = false;
  const Interception types([&](const Diagnostic &diagnostic) {
    if (diagnostic.getID() != diag::err_main_arg_wrong) return false;
    warn(diagnostic.getLocation(), unnumbered, text_of(diagnostic));
    return is_odd = true;
  });
  Decl *function = next(self, scope, declarator, parameters, skipping, kind);
  if (is_odd && function) function->InvalidDecl = false;
  return function;
}

}  // namespace
}  // namespace scalepy
