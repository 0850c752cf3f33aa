// The rules that act on the module, once clang has generated it.
#pragma once

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include "session.h"

namespace scalepy {

void judge_crossings(CodeGenerator &generator);
void define_extern_shared(CodeGenerator &generator);
void narrow_long_double(llvm::Module &module);

}  // namespace scalepy

// Clang installs no header for its code generator. These are the signatures that the rules wrap.
namespace clang::CodeGen {
class CallArgList;
class CGFunctionInfo;
class CodeGenModule {
 public:
  bool MayDropFunctionReturn(const ASTContext &, QualType) const;
};
class CodeGenFunction {
 public:
  struct PrototypeWrapper {
    void *prototype;
  };
  struct AbstractCallee {
    const Decl *declaration;
  };
  enum class EvaluationOrder { Default, ForceLeftToRight, ForceRightToLeft };

  void EmitCallArgs(CallArgList &, PrototypeWrapper, llvm::iterator_range<CallExpr::const_arg_iterator>,
                    AbstractCallee, unsigned, EvaluationOrder);
  void EmitDecl(const Decl &, bool);
  void EmitIgnoredExpr(const Expr *);
  void GenerateCode(GlobalDecl, llvm::Function *, const CGFunctionInfo &);
};
}  // namespace clang::CodeGen
