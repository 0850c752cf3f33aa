// Extended lambdas: those that host code marks __device__. Their types name kernels, on both sides.
#include <clang/AST/ASTLambda.h>
#include <clang/Sema/ScopeInfo.h>

#include "../session.h"

namespace scalepy {
namespace {

// Beyond the numbers of other lambdas, which keep the names that the host compiler gives them.
constexpr unsigned first_number = 1 << 16;
llvm::DenseMap<const void *, unsigned> counts;

bool is_extended(const CXXRecordDecl *closure) {
  if (!closure || !closure->isLambda() || !is_written<CUDADeviceAttr>(closure->getLambdaCallOperator()))
    return false;
  for (const DeclContext *scope = closure->getParent(); scope; scope = scope->getParent())
    if (const auto *function = dyn_cast<FunctionDecl>(scope); function && is_device_only(space_of(function)))
      return false;
  return true;
}

// The lambdas around an extended one are part of its name.
void renumber(CXXRecordDecl *closure) {
  for (DeclContext *scope = closure; scope; scope = scope->getParent()) {
    auto *each = dyn_cast<CXXRecordDecl>(scope);
    if (!each || !each->isLambda() || each->getLambdaManglingNumber() >= first_number) continue;
    // One side may have OpenMP's regions, which are no part of a name.
    const DeclContext *owner = each->getParent();
    while (isa<CapturedDecl>(owner)) owner = owner->getParent();
    CXXRecordDecl::LambdaNumbering numbering = each->getLambdaNumbering();
    const void *counter = numbering.ContextDecl ? static_cast<const void *>(numbering.ContextDecl) : owner;
    numbering.ManglingNumber = numbering.DeviceManglingNumber = first_number + counts[counter]++;
    each->setLambdaNumbering(numbering);
  }
}

RULE(lambda_names,
     "Extended lambdas are counted on their own, so a lambda that only one side sees renames none.");
AROUND(void, Sema, ActOnStartOfLambdaDefinition, LambdaIntroducer &introducer, Declarator &parameters,
       const DeclSpec &specifiers) {
  next(self, introducer, parameters, specifiers);
  if (CXXRecordDecl *closure = self.getCurLambda()->Lambda; is_extended(closure)) renumber(closure);
}
AROUND(void, Sema, handleLambdaNumbering, CXXRecordDecl *closure, CXXMethodDecl *call,
       std::optional<CXXRecordDecl::LambdaNumbering> given) {
  next(self, closure, call, given);
  if (is_written<CUDADeviceAttr>(call)) renumber(closure);
}

// The traits are macros for calls of a function that scalepy_prelude.h declares.
RULE(lambda_traits,
     "`__nv_is_extended_device_lambda_closure_type` and its kin tell how a lambda was declared.");
AROUND(ExprResult, Sema, ActOnCallExpr, Scope *scope, Expr *callee, SourceLocation opening,
       MultiExprArg arguments, SourceLocation closing, Expr *launch) {
  const ExprResult built = next(self, scope, callee, opening, arguments, closing, launch);
  const auto *call = dyn_cast_or_null<CallExpr>(built.get());
  const FunctionDecl *trait = call ? call->getDirectCallee() : nullptr;
  if (!trait || !trait->getIdentifier() || !trait->getIdentifier()->isStr("__scalepy_is_extended_lambda"))
    return built;
  const TemplateArgumentList &asked = *trait->getTemplateSpecializationArgs();
  const bool is_on_host_too = asked[0].getAsIntegral().getBoolValue();
  const CXXRecordDecl *closure = asked[1].getAsType()->getAsCXXRecordDecl();
  const bool answer =
      is_extended(closure) && is_written<CUDAHostAttr>(closure->getLambdaCallOperator()) == is_on_host_too;
  return self.ActOnCXXBoolLiteral(opening, answer ? tok::kw_true : tok::kw_false);
}

}  // namespace
}  // namespace scalepy
