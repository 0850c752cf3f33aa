// More is constant to nvcc than to clang.
#include "../session.h"

namespace scalepy {
namespace {

RULE(constant_floats, "A `const` floating-point variable with a constant initializer is a constant.");
AROUND(void, Sema, AddInitializerToDecl, Decl *declaration, Expr *initializer, bool is_direct) {
  auto *variable = dyn_cast_or_null<VarDecl>(declaration);
  if (variable && initializer && !variable->isInvalidDecl()) {
    const Expr *value = initializer;
    if (const auto *list = dyn_cast<InitListExpr>(value); list && list->getNumInits() == 1)
      value = list->getInit(0);
    if (const auto *list = dyn_cast<ParenListExpr>(value); list && list->getNumExprs() == 1)
      value = list->getExpr(0);
    const QualType type = variable->getType(), given = value->getType();
    const bool has_memory = variable->hasAttr<CUDADeviceAttr>() || variable->hasAttr<CUDAConstantAttr>() ||
                            variable->hasAttr<WeakAttr>();
    if (type.isConstQualified() && !type.isVolatileQualified() && !has_memory && !given.isNull() &&
        !value->isValueDependent() &&
        (type->isUndeducedAutoType() && isa<AutoType>(type) ? given : type)->isRealFloatingType() &&
        given->isArithmeticType() && !given->isAnyComplexType() && value->isCXX11ConstantExpr(self.Context))
      variable->setConstexpr(true);
  }
  next(self, declaration, initializer, is_direct);
}

// A template's member is then instantiated where it is first named.
AROUND(bool, const VarDecl, mightBeUsableInConstantExpressions, const ASTContext &context) {
  const QualType type = self.getType();
  return next(self, context) ||
         (self.getTemplateSpecializationKind() == TSK_ImplicitInstantiation && type.isConstQualified() &&
          !type.isVolatileQualified() && type->isRealFloatingType());
}

// C++23 has the same rule, and clang's evaluator knows little else about that standard.
RULE(unknown_references, "A constant may be named through a reference or `this`, if the object is not read.");
AROUND(bool, const Expr, EvaluateAsConstantExpr, Expr::EvalResult &result, const ASTContext &context,
       ConstantExprKind kind) {
  WITH_OPTION(CPlusPlus23, true);
  return next(self, result, context, kind);
}
AROUND(bool, const Expr, EvaluateAsRValue, Expr::EvalResult &result, const ASTContext &context,
       bool must_be_constant) {
  WITH_OPTION(CPlusPlus23, language().CPlusPlus23 || must_be_constant);
  return next(self, result, context, must_be_constant);
}
AROUND(bool, const Expr, EvaluateAsInitializer, APValue &result, const ASTContext &context,
       const VarDecl *variable, SmallVectorImpl<PartialDiagnosticAt> &notes, bool is_constant) {
  const bool is_wanted = variable->isConstexpr() ||
                         (variable->getType().isConstQualified() && variable->getType()->isIntegerType());
  WITH_OPTION(CPlusPlus23, language().CPlusPlus23 || is_wanted);
  return next(self, result, context, variable, notes, is_constant);
}
// The evaluator never takes an unknown `this`, so a static member is reached through a null pointer.
AROUND(void, Sema, MarkMemberReferenced, MemberExpr *access) {
  next(self, access);
  const auto *method = dyn_cast<CXXMethodDecl>(access->getMemberDecl());
  const auto *variable = dyn_cast<VarDecl>(access->getMemberDecl());
  const bool is_constant = method     ? method->isStatic() && method->isConstexpr()
                           : variable ? variable->getType().isConstQualified()
                                      : isa<EnumConstantDecl>(access->getMemberDecl());
  if (is_constant && !self.CurContext->isDependentContext() && !self.isUnevaluatedContext() &&
      isa<CXXThisExpr>(access->getBase()->IgnoreImpCasts()))
    access->setBase(new (self.Context) ImplicitValueInitExpr(access->getBase()->getType()));
}

RULE(enumeration_range, "An enumeration holds any value of its underlying type, in constants too.");
AROUND(void, const EnumDecl, getValueRange, llvm::APInt &end, llvm::APInt &lowest) {
  const unsigned bits = self.getASTContext().getIntWidth(self.getIntegerType());
  lowest = end =
      self.getNumNegativeBits() ? llvm::APInt::getSignedMinValue(bits) : llvm::APInt::getZero(bits);
}

}  // namespace
}  // namespace scalepy
