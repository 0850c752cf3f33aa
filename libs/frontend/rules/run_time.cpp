// What differs under NVRTC, where no host compiler has a say.
#include <clang/Lex/Preprocessor.h>

#include "../session.h"

namespace scalepy {
namespace {

// -default-device: the program's functions that name no space can run on the device.
AROUND(void, SemaCUDA, maybeAddHostDeviceAttrs, FunctionDecl *function, const LookupResult &previous) {
  const bool is_forced = self.SemaRef.getPreprocessor().isMacroDefined("__SCALEPY_DEVICE_BY_DEFAULT") &&
                         !function->hasAttr<CUDADeviceAttr>() &&
                         !sources().isInSystemHeader(sources().getExpansionLoc(function->getLocation()));
  if (is_forced) self.PushForceHostDevice();
  next(self, function, previous);
  if (is_forced) self.PopForceHostDevice();
}

// An assertion need only be foldable. With no offsetof, CCCL takes a member's address in a null object.
AROUND(ExprResult, Sema, VerifyIntegerConstantExpression, Expr *expression, llvm::APSInt *result,
       unsigned message, AllowFoldKind folding) {
  const bool is_lenient = message == diag::err_static_assert_expression_is_not_constant &&
                          self.getPreprocessor().isMacroDefined("__CUDACC_RTC__");
  return next(self, expression, result, message, is_lenient ? AllowFoldKind::Allow : folding);
}

}  // namespace
}  // namespace scalepy
