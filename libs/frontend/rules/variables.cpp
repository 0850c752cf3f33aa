// Variables in the device's memories.
#include <clang/Sema/Lookup.h>
#include <llvm/IR/Constants.h>

#include "../diagnostics.h"
#include "../emitted_code.h"

namespace scalepy {
namespace {

std::vector<VarDecl *> extern_variables;

bool is_plain_extern(const VarDecl *variable) {
  return !language().GPURelocatableDeviceCode && variable->hasExternalStorage() && !variable->hasInit() &&
         !variable->getType()->isIncompleteArrayType() && is_users(variable);
}

RULE(misplaced_memories, "A memory on a parameter is ignored, as is `__device__` beside `__shared__`.");
AROUND(void, Sema, ProcessDeclAttributes, Scope *scope, Decl *declaration, const Declarator &declarator) {
  auto *variable = dyn_cast<VarDecl>(declaration);
  const ParsedAttributesView *const lists[] = {&declarator.getDeclSpec().getAttributes(),
                                               &declarator.getAttributes()};
  const bool has_attributes = llvm::any_of(lists, [](const auto *list) { return !list->empty(); });
  if (!has_attributes || isa<FunctionDecl>(declaration)) return next(self, scope, declaration, declarator);
  const bool is_shared =
      llvm::any_of(lists, [](const auto *list) { return list->hasAttribute(ParsedAttr::AT_CUDAShared); });
  for (const ParsedAttributesView *list : lists)
    for (const ParsedAttr &attribute : *list) {
      const auto kind = attribute.getKind();
      const bool is_memory = llvm::is_contained(
          {ParsedAttr::AT_CUDADevice, ParsedAttr::AT_CUDAShared, ParsedAttr::AT_CUDAConstant}, kind);
      const bool is_misplaced =
          kind == ParsedAttr::AT_CUDAHost || (is_memory && (!variable || isa<ParmVarDecl>(variable)));
      if (is_misplaced && !attribute.isInvalid())
        warn(attribute.getLoc(), 1835, "__" + attribute.getAttrName()->getName() + "__ does not apply here");
      if (is_misplaced || (is_shared && kind == ParsedAttr::AT_CUDADevice)) attribute.setInvalid();
    }
  const bool is_extern = variable && is_plain_extern(variable);
  {
    // Clang allows an extern __shared__ variable of a known size only there.
    WITH_OPTION(GPURelocatableDeviceCode, true);
    next(self, scope, declaration, declarator);
  }
  if (is_extern && !variable->getDeclContext()->isDependentContext() && !is_shared &&
      (is_written<CUDADeviceAttr>(variable) || is_written<CUDAConstantAttr>(variable)) &&
      !variable->isLocalExternDecl())
    extern_variables.push_back(variable);
}

void warn_of_definition(const VarDecl *variable) {
  warn(
      variable->getLocation(), 20044,
      "without -rdc, the extern declaration of '" + variable->getName() + "' defines it for this file alone");
}

RULE(extern_variables, "Without `-rdc`, an `extern` device variable of a known size is defined by its file.");
AROUND(void, Sema, ActOnEndOfTranslationUnit) {
  next(self);
  for (VarDecl *variable : extern_variables) {
    if (variable->isInvalidDecl() || !variable->isUsed() || variable->hasDefinition() ||
        variable->getType()->isIncompleteType())
      continue;
    warn_of_definition(variable);
    // An initializer makes it a definition, and leaves its name as it is.
    variable->setInit(new (self.Context) ImplicitValueInitExpr(variable->getType()));
    self.Consumer.HandleTopLevelDecl(DeclGroupRef(variable));
  }
}

// Clang's constant evaluator asks the first declaration where a variable is.
RULE(late_memories, "A variable that was declared for the host may be declared again in a device's memory.");
template <class Memory> void tell_first_declaration(VarDecl *variable) {
  if (VarDecl *first = variable->getFirstDecl(); is_written<Memory>(variable) && !first->hasAttr<Memory>())
    first->addAttr(variable->getAttr<Memory>()->clone(variable->getASTContext()));
}

RULE(shared_objects, "A `__shared__` object's constructor and destructor are not run.");
AROUND(void, SemaCUDA, checkAllowedInitializer, VarDecl *variable) {
  const bool is_shared = variable->hasAttr<CUDASharedAttr>();
  if (!is_shared && !is_written<CUDADeviceAttr>(variable) && !is_written<CUDAConstantAttr>(variable)) return;
  tell_first_declaration<CUDADeviceAttr>(variable);
  tell_first_declaration<CUDAConstantAttr>(variable);
  // Clang would not tell the runtime of a definition that says `extern`.
  if (!is_shared && variable->hasExternalStorage() && variable->hasInit() &&
      !variable->getDeclContext()->isDependentContext())
    self.getASTContext().CUDADeviceVarODRUsedByHost.insert(variable);
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(
      variable->getInit() ? variable->getInit()->IgnoreImplicit() : nullptr);
  if (!is_shared || !construction || construction->getParenOrBraceRange().isValid() ||
      variable->getInitStyle() != VarDecl::CallInit)
    return next(self, variable);
  if (!variable->getDeclContext()->isDependentContext() &&
      !self.isEmptyConstructor(variable->getLocation(), construction->getConstructor()))
    warn(variable->getLocation(), 20054,
         "the constructor of __shared__ variable '" + variable->getName() + "' is not run");
}

// Clang gives the device a copy of each, which would count against the 64 KiB of constant memory.
RULE(host_tables, "A host's `const` variable takes no room on the device unless device code reads it.");
AROUND(bool, ASTContext, DeclMustBeEmitted, const Decl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  const bool is_copy = language().CUDAIsDevice && variable && variable->hasAttr<CUDAConstantAttr>() &&
                       !is_written<CUDAConstantAttr>(variable) && !is_written<CUDADeviceAttr>(variable);
  return !is_copy && next(self, declaration);
}

// Our headers put such names in this namespace, and make it visible.
RULE(yielding_names, "A program may define `warpSize`, `texture` and `surface` itself.");
bool prefer_users_names(LookupResult &result, bool found) {
  if (!found || (!result.isAmbiguous() && result.getLookupKind() != Sema::LookupTagName)) return found;
  LookupResult::Filter filter = result.makeFilter();
  while (filter.hasNext())
    if (const auto *scope = dyn_cast<NamespaceDecl>(filter.next()->getDeclContext());
        scope && scope->getName() == "__scalepy_yielding")
      filter.erase();
  filter.done();
  return !result.empty();
}
AROUND(bool, Sema, LookupName, LookupResult &result, Scope *scope, bool creates_builtins, bool is_c) {
  return prefer_users_names(result, next(self, result, scope, creates_builtins, is_c));
}
AROUND(bool, Sema, LookupParsedName, LookupResult &result, Scope *scope, CXXScopeSpec *qualifier,
       QualType object, bool creates_builtins, bool enters) {
  return prefer_users_names(result, next(self, result, scope, qualifier, object, creates_builtins, enters));
}

}  // namespace

void define_extern_shared(CodeGenerator &generator) {
  for (llvm::GlobalVariable &global : generator.GetModule()->globals()) {
    const auto *variable = global.isDeclaration()
                               ? dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(global.getName()))
                               : nullptr;
    if (!variable || !variable->hasAttr<CUDASharedAttr>() || !is_plain_extern(variable) ||
        variable->getASTContext().getTypeSize(variable->getType()) == 0)
      continue;
    warn_of_definition(variable);
    global.setInitializer(llvm::UndefValue::get(global.getValueType()));
    global.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

}  // namespace scalepy
