// Under nvcc, the host compiler preprocesses both sides and compiles one of them.
#include <clang/Basic/MacroBuilder.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

#include "../emitted_code.h"

namespace scalepy {
namespace {

// The driver defines the host compiler's value of each, if it has one, under this prefix.
constexpr StringRef host_prefix = "__SCALEPY_HOST";
constexpr StringRef identity[] = {"__GNUC__",
                                  "__GNUC_MINOR__",
                                  "__GNUC_PATCHLEVEL__",
                                  "__GNUG__",
                                  "__VERSION__",
                                  "__GXX_ABI_VERSION",
                                  "__clang__",
                                  "__clang_major__",
                                  "__clang_minor__",
                                  "__clang_patchlevel__",
                                  "__clang_version__",
                                  "__llvm__",
                                  "__CUDA__",
                                  "__NVPTX__",
                                  "__PTX__"};
// NVRTC has no host compiler, and libraries take these as signs that the host's headers are there.
constexpr StringRef host_platform[] = {"__NVCC__", "__linux__", "__linux",    "linux",     "__unix__",
                                       "__unix",   "unix",      "__x86_64__", "__GLIBC__", "__GLIBCXX__"};

// System headers choose builtins by these macros, so they are told the truth.
class Disguise : public PPCallbacks {
 public:
  explicit Disguise(Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void FileChanged(SourceLocation place, FileChangeReason, SrcMgr::CharacteristicKind kind, FileID) override {
    const bool in_predefines = sources().getFileID(place) == preprocessor_.getPredefinesFileID();
    has_begun_ |= in_predefines;
    const bool is_wanted = has_begun_ && !in_predefines && kind == SrcMgr::C_User;
    if (std::exchange(is_worn_, is_wanted) == is_wanted) return;
    if (hidden_.empty()) choose_macros();
    for (auto &[name, other] : hidden_) {
      if (MacroInfo *shown = std::exchange(other, preprocessor_.getMacroInfo(name)))
        preprocessor_.appendDefMacroDirective(name, shown, place);
      else if (other)
        preprocessor_.appendMacroDirective(name, preprocessor_.AllocateUndefMacroDirective(place));
    }
  }

 private:
  void choose_macros() {
    const bool has_host = !preprocessor_.isMacroDefined("__CUDACC_RTC__");
    for (StringRef name : identity) {
      const IdentifierInfo *hosts = preprocessor_.getIdentifierInfo((host_prefix + name).str());
      hidden_.emplace_back(preprocessor_.getIdentifierInfo(name),
                           has_host ? preprocessor_.getMacroInfo(hosts) : nullptr);
    }
    if (has_host) return;
    for (StringRef name : host_platform) hidden_.emplace_back(preprocessor_.getIdentifierInfo(name), nullptr);
  }

  Preprocessor &preprocessor_;
  bool has_begun_ = false, is_worn_ = false;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> hidden_;
};

// Clang would let the GPU's types and limits override the host's.
void predefine_as_on_host(CompilerInstance &compiler) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
  {
    const llvm::SaveAndRestore target(preprocessor.Target, preprocessor.AuxTarget);
    const llvm::SaveAndRestore<const TargetInfo *> other(preprocessor.AuxTarget, nullptr);
    InitializePreprocessor(preprocessor, compiler.getPreprocessorOpts(), compiler.getPCHContainerReader(),
                           compiler.getFrontendOpts(), compiler.getCodeGenOpts());
  }
  std::string architecture = "#undef __CUDA_ARCH__\n", all = preprocessor.getPredefines();
  llvm::raw_string_ostream stream(architecture);
  MacroBuilder builder(stream);
  compiler.getTarget().getTargetDefines(language(), builder);
  preprocessor.setPredefines(all.insert(all.find("# 1 \"<command line>\""), architecture));
}

RULE(host_macros,
     "Both sides have the host compiler's macros. The program sees its `__GNUC__`, and no `__clang__`.");
AROUND(void, CompilerInstance, createPreprocessor, TranslationUnitKind kind) {
  next(self, kind);
  if (is_device_pass()) predefine_as_on_host(self);
  if (self.getFrontendOpts().ProgramAction != frontend::GeneratePCH)
    self.getPreprocessor().addPPCallbacks(std::make_unique<Disguise>(self.getPreprocessor()));
}

RULE(argument_order,
     "Host code evaluates arguments in the host compiler's order: for GCC on x86-64, from the right.");
using Generator = CodeGen::CodeGenFunction;

bool is_from_right() {
  static const bool answer =
      session.compiler->getTarget().getTriple().isX86() &&
      !session.compiler->getPreprocessor().isMacroDefined((host_prefix + "__clang__").str());
  return answer;
}

AROUND(void, Generator, EmitCallArgs, CodeGen::CallArgList &list, Generator::PrototypeWrapper prototype,
       llvm::iterator_range<CallExpr::const_arg_iterator> arguments, Generator::AbstractCallee callee,
       unsigned skipped, Generator::EvaluationOrder order) {
  if (is_from_right() && order == Generator::EvaluationOrder::Default)
    order = Generator::EvaluationOrder::ForceRightToLeft;
  next(self, list, prototype, arguments, callee, skipped, order);
}

// Finds the operators that are members, and for whose operands the language gives no order.
void find_unordered(Stmt *statement, llvm::MapVector<CXXOperatorCallExpr *, OverloadedOperatorKind> &found) {
  if (!statement) return;
  if (auto *call = dyn_cast<CXXOperatorCallExpr>(statement);
      call && isa_and_present<CXXMethodDecl>(call->getCalleeDecl())) {
    const OverloadedOperatorKind kind = call->getOperator();
    const bool is_ordered =
        call->isAssignmentOp() ||
        llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_AmpAmp, OO_PipePipe, OO_Comma, OO_ArrowStar},
                           kind);
    if (kind == OO_Subscript
            ? !language().CPlusPlus17
            : call->isInfixBinaryOp() && kind != OO_PlusPlus && kind != OO_MinusMinus && !is_ordered)
      found.insert({call, kind});
  }
  for (Stmt *child : statement->children()) find_unordered(child, found);
}

// The object of such an operator is one more argument to GCC. Clang takes it last for an assignment.
AROUND(void, Generator, GenerateCode, GlobalDecl declaration, llvm::Function *code,
       const CodeGen::CGFunctionInfo &information) {
  llvm::MapVector<CXXOperatorCallExpr *, OverloadedOperatorKind> operators;
  if (is_from_right() && is_users(declaration.getDecl()))
    find_unordered(declaration.getDecl()->getBody(), operators);
  for (auto [call, kind] : operators) call->CXXOperatorCallExprBits.OperatorKind = OO_PlusEqual;
  next(self, declaration, code, information);
  for (auto [call, kind] : operators) call->CXXOperatorCallExprBits.OperatorKind = kind;
}

// Takes the left side out of an operand that is a comma expression. Null if it is none.
Expr *take_prefix(Expr *operand) {
  auto *comma = dyn_cast<BinaryOperator>(operand->IgnoreParenCasts());
  if (!comma || !comma->isCommaOp() || !comma->isPRValue()) return nullptr;
  Expr *prefix = comma->getLHS();
  comma->setLHS(new (sema().Context) ImplicitValueInitExpr(sema().Context.IntTy));
  return prefix;
}

// GCC folds `a + (b, c)` into `b, a + c`.
ExprResult hoist_commas(ExprResult built) {
  auto *operation = dyn_cast_or_null<BinaryOperator>(built.get());
  if (!operation ||
      !(operation->isAdditiveOp() || operation->isMultiplicativeOp() || operation->isBitwiseOp()) ||
      sema().CurContext->isDependentContext() || sema().isUnevaluatedContext() ||
      operation->isInstantiationDependent() ||
      !isa<BinaryOperator>(operation->getRHS()->IgnoreParenCasts()) ||
      !cast<BinaryOperator>(operation->getRHS()->IgnoreParenCasts())->isCommaOp() ||
      sema().inTemplateInstantiation() || !is_from_right())
    return built;
  Expr *whole = operation;
  for (Expr *operand : {operation->getRHS(), operation->getLHS()})
    if (Expr *prefix = take_prefix(operand))
      whole = BinaryOperator::Create(sema().Context, prefix, whole, BO_Comma, whole->getType(), VK_PRValue,
                                     OK_Ordinary, operation->getOperatorLoc(), {});
  return whole;
}
AROUND(ExprResult, Sema, ActOnBinOp, Scope *scope, SourceLocation place, tok::TokenKind token, Expr *left,
       Expr *right) {
  return hoist_commas(next(self, scope, place, token, left, right));
}

RULE(target_pragmas, "`#pragma GCC target` gives the host functions after it more instructions.");
// The features that hold from a place on.
std::vector<std::pair<SourceLocation, std::string>> targets;
std::vector<std::string> pushed_targets;

struct TargetPragma : PragmaHandler {
  using PragmaHandler::PragmaHandler;

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &token) override {
    std::string features = targets.empty() || getName() == "reset_options" ? "" : targets.back().second;
    if (getName() == "push_options") pushed_targets.push_back(features);
    if (getName() == "pop_options" && !pushed_targets.empty()) {
      features = pushed_targets.back();
      pushed_targets.pop_back();
    }
    for (; token.isNot(tok::eod); preprocessor.Lex(token))
      if (token.is(tok::string_literal))
        features +=
            (features.empty() ? "" : ",") + StringRef(preprocessor.getSpelling(token)).trim('"').str();
    targets.emplace_back(sources().getExpansionLoc(introducer.Loc), features);
  }
};
AROUND(void, CompilerInstance, createPreprocessor, TranslationUnitKind kind) {
  next(self, kind);
  if (is_device_pass() || self.getFrontendOpts().ProgramAction == frontend::PrintPreprocessedInput) return;
  for (StringRef name : {"target", "push_options", "pop_options", "reset_options"})
    self.getPreprocessor().AddPragmaHandler("GCC", new TargetPragma(name));
}
// Any earlier, clang would take the attribute for another version of the function.
AROUND(void, Generator, GenerateCode, GlobalDecl declaration, llvm::Function *code,
       const CodeGen::CGFunctionInfo &information) {
  auto *function = const_cast<Decl *>(declaration.getDecl());
  const auto after = llvm::partition_point(targets, [&](const auto &entry) {
    return function->getLocation().isValid() &&
           sources().isBeforeInTranslationUnit(entry.first,
                                               sources().getExpansionLoc(function->getLocation()));
  });
  if (after != targets.begin() && !after[-1].second.empty() && is_users(function) &&
      !function->hasAttr<TargetAttr>() && !function->hasAttr<AlwaysInlineAttr>())
    function->addAttr(TargetAttr::CreateImplicit(function->getASTContext(), after[-1].second));
  next(self, declaration, code, information);
}

}  // namespace
}  // namespace scalepy
