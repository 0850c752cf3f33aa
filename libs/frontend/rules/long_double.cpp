// On the device a long double takes the room that it takes on the host, and holds a double.
//
// Clang is told that it is a quad, which has that size. Afterwards each quad is made to hold a double in both
// of its halves: nvcc reads the first, and the second has the sign where clang's code looks for it.
#include <clang/Basic/TargetInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "../emitted_code.h"

namespace scalepy {
namespace {

RULE(long_double,
     "`long double` has the host's size and alignment on the device, and a `double`'s precision.");
AROUND(void, CompilerInstance, createPreprocessor, TranslationUnitKind kind) {
  next(self, kind);
  if (TargetInfo &target = self.getTarget(); is_device_pass()) {
    target.LongDoubleWidth = target.LongDoubleAlign = target.SuitableAlign = 128;
    target.LongDoubleFormat = &llvm::APFloat::IEEEquad();
  }
}

// True quads stay refused.
AROUND(void, Sema, checkTypeSupport, QualType type, SourceLocation place, ValueDecl *declaration) {
  const auto is_quad = [](QualType each) { return each->isFloat128Type(); };
  const auto *function = type.isNull() ? nullptr : dyn_cast<FunctionProtoType>(type);
  const bool has_quad =
      function ? is_quad(function->getReturnType()) || llvm::any_of(function->param_types(), is_quad)
               : !type.isNull() && is_quad(type);
  TargetInfo &target = session.compiler->getTarget();
  const llvm::SaveAndRestore allowed(target.HasFloat128, target.HasFloat128 || !has_quad);
  next(self, type, place, declaration);
}

llvm::Constant *narrowed(llvm::Constant *constant) {
  if (auto *number = dyn_cast<llvm::ConstantFP>(constant); number && number->getType()->isFP128Ty()) {
    llvm::APFloat value = number->getValue();
    bool is_inexact;
    value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &is_inexact);
    return llvm::ConstantFP::get(
        number->getType(),
        llvm::APFloat(llvm::APFloat::IEEEquad(), llvm::APInt::getSplat(128, value.bitcastToAPInt())));
  }
  if (!isa<llvm::ConstantArray, llvm::ConstantStruct>(constant)) return constant;
  const auto parts = llvm::map_to_vector(
      constant->operands(), [](llvm::Use &part) { return narrowed(cast<llvm::Constant>(part)); });
  if (auto *type = dyn_cast<llvm::ArrayType>(constant->getType()))
    return llvm::ConstantArray::get(type, parts);
  return llvm::ConstantStruct::get(cast<llvm::StructType>(constant->getType()), parts);
}

bool is_quad(const llvm::Value *value) { return value->getType()->isFP128Ty(); }

bool computes_with_quads(const llvm::Instruction &instruction) {
  return (is_quad(&instruction) || llvm::any_of(instruction.operand_values(), is_quad)) &&
         !isa<llvm::BitCastInst>(instruction) &&
         isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::FCmpInst, llvm::CastInst, llvm::IntrinsicInst>(
             instruction);
}

void compute_with_doubles(llvm::Instruction &instruction) {
  llvm::IRBuilder<> builder(&instruction);
  llvm::Type *wide = builder.getInt128Ty(),
             *type = is_quad(&instruction) ? builder.getDoubleTy() : instruction.getType();
  auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  const auto operands =
      llvm::map_to_vector(call ? call->args() : instruction.operands(), [&](llvm::Value *operand) {
        if (!is_quad(operand)) return operand;
        return builder.CreateBitCast(
            builder.CreateTrunc(builder.CreateBitCast(operand, wide), builder.getInt64Ty()),
            builder.getDoubleTy());
      });
  llvm::Value *result;
  if (call)
    result = builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  else if (isa<llvm::FPExtInst, llvm::FPTruncInst>(instruction))
    result = builder.CreateFPCast(operands[0], type);
  else if (auto *conversion = dyn_cast<llvm::CastInst>(&instruction))
    result = builder.CreateCast(conversion->getOpcode(), operands[0], type);
  else if (auto *comparison = dyn_cast<llvm::FCmpInst>(&instruction))
    result = builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
  else
    result = builder.CreateNAryOp(instruction.getOpcode(), operands);
  if (is_quad(&instruction)) {
    llvm::Value *bits = builder.CreateZExt(builder.CreateBitCast(result, builder.getInt64Ty()), wide);
    result =
        builder.CreateBitCast(builder.CreateOr(bits, builder.CreateShl(bits, 64)), instruction.getType());
  }
  instruction.replaceAllUsesWith(result);
  instruction.eraseFromParent();
}

}  // namespace

void narrow_long_double(llvm::Module &module) {
  for (llvm::GlobalVariable &variable : module.globals())
    if (variable.hasInitializer()) variable.setInitializer(narrowed(variable.getInitializer()));
  std::vector<llvm::Instruction *> computations;
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      for (llvm::Use &operand : instruction.operands())
        if (isa<llvm::ConstantFP, llvm::ConstantAggregate>(operand))
          operand = narrowed(cast<llvm::Constant>(operand));
      if (computes_with_quads(instruction)) computations.push_back(&instruction);
    }
  for (llvm::Instruction *instruction : computations) compute_with_doubles(*instruction);
}

}  // namespace scalepy
