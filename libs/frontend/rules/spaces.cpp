// Execution spaces. To clang they are part of a function's signature. To nvcc they say only where its code
// goes.
#include <clang/Parse/Parser.h>
#include <clang/Sema/Lookup.h>

#include "../diagnostics.h"
#include "../emitted_code.h"

namespace scalepy {
namespace {

// Our headers do give the C library's functions a second overload, for the device.
bool has_twin_here(const FunctionDecl *function) {
  if (is_users(function->getFirstDecl())) return false;
  const DeclContext *scope = function->getDeclContext()->getRedeclContext();
  return llvm::any_of(scope->lookup(function->getDeclName()), [&](const NamedDecl *each) {
    const FunctionDecl *other = each->getUnderlyingDecl()->getAsFunction();
    return other && space_of(other) != space_of(function);
  });
}

RULE(overloads, "Spaces play no part in overload resolution, so traits and `decltype` see every function.");
AROUND(SemaCUDA::CUDAFunctionPreference, SemaCUDA, IdentifyPreference, const FunctionDecl *caller,
       const FunctionDecl *callee) {
  const auto preference = next(self, caller, callee);
  return preference > SemaCUDA::CFP_WrongSide || has_twin_here(callee) ? preference
                                                                       : SemaCUDA::CFP_HostDevice;
}

RULE(library_arguments, "Host code may give a kernel a function such as `cosf` as a template argument.");
AROUND(ExprResult, Sema, BuildDeclarationNameExpr, const CXXScopeSpec &qualifier,
       const DeclarationNameInfo &name, NamedDecl *named, NamedDecl *found,
       const TemplateArgumentListInfo *arguments, bool may_be_invalid) {
  const auto *function = is_device_pass() ? dyn_cast<FunctionDecl>(named) : nullptr;
  if (function && space_of(function) == Space::Host && current_function() &&
      space_of(current_function()) != Space::Host)
    for (NamedDecl *each : function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName()))
      if (auto *twin = dyn_cast<FunctionDecl>(each->getUnderlyingDecl());
          twin && space_of(twin) == Space::Device &&
          self.Context.hasSameFunctionTypeIgnoringExceptionSpec(twin->getType(), function->getType()))
        return next(self, qualifier, name, twin, nullptr, arguments, may_be_invalid);
  return next(self, qualifier, name, named, found, arguments, may_be_invalid);
}

template <class Attribute> bool infer(FunctionDecl *function) {
  if (function->hasAttr<Attribute>()) return false;
  function->addAttr(Attribute::CreateImplicit(function->getASTContext()));
  return true;
}

void drop_spaces(FunctionDecl *function) { function->dropAttrs<CUDAHostAttr, CUDADeviceAttr>(); }

RULE(defaulted_members, "Implicit members, and those defaulted in their class, are on both sides.");
AROUND(bool, SemaCUDA, inferTargetForImplicitSpecialMember, CXXRecordDecl *, CXXSpecialMemberKind,
       CXXMethodDecl *member, bool, bool) {
  if (!member->isUserProvided() && member->getLexicalParent() == member->getParent()) {
    infer<CUDAHostAttr>(member);
    infer<CUDADeviceAttr>(member);
  }
  return false;
}

// Makes two declarations one function, with the spaces of both.
void merge(FunctionDecl *earlier, FunctionDecl *later, bool later_is_silent) {
  const Space first = space_of(earlier), second = space_of(later);
  if (first == second) return;
  if (first == Space::Global || second == Space::Global) {
    infer<CUDAGlobalAttr>(earlier);
    infer<CUDAGlobalAttr>(later);
    return;
  }
  // The host pass has skipped the body of a device function.
  if (first == Space::Device && (later_is_silent || earlier->isDefined())) {
    drop_spaces(later);
    later->addAttr(CUDADeviceAttr::Create(later->getASTContext()));
    return;
  }
  if (first == Space::Host && earlier->getFriendObjectKind() && !earlier->hasAttr<CUDAHostAttr>() &&
      second == Space::Device) {
    infer<CUDADeviceAttr>(earlier);
    return;
  }
  if (first != Space::HostDevice && second != Space::HostDevice && !later->isFunctionTemplateSpecialization())
    warn(later->getLocation(), first == Space::Device ? 20037 : 20039,
         "'" + later->getNameAsString() + "' was declared for another space, so it is __host__ __device__");
  for (FunctionDecl *function : {earlier, later}) {
    infer<CUDAHostAttr>(function);
    infer<CUDADeviceAttr>(function);
    if (first == Space::Device || second == Space::Device) widened_functions.insert(function->getLocation());
  }
}

bool names_no_space(const FunctionDecl *function) {
  return !is_written<CUDAHostAttr>(function) && !is_written<CUDADeviceAttr>(function);
}

RULE(redeclarations,
     "Declarations that differ only in their spaces are one function, with all of those spaces.");
RULE(device_constexpr, "Host code may call a `__device__ constexpr` function.");
AROUND(void, SemaCUDA, maybeAddHostDeviceAttrs, FunctionDecl *function, const LookupResult &previous) {
  if (!is_users(function)) return next(self, function, previous);
  SmallVector<FunctionDecl *, 2> same;
  for (NamedDecl *each : previous)
    if (FunctionDecl *earlier = isa<UsingShadowDecl>(each) ? nullptr : each->getAsFunction())
      if (!self.SemaRef.IsOverload(function, earlier, false, false)) same.push_back(earlier);
  if (function->isConstexpr() && space_of(function) == Space::Device && infer<CUDAHostAttr>(function))
    widened_functions.insert(function->getLocation());
  if (same.size() == 1 && is_users(same[0]->getFirstDecl())) {
    if (function->isConstexpr() && names_no_space(function)) {
      infer<CUDAHostAttr>(function);
      infer<CUDADeviceAttr>(function);
    }
    merge(same[0], function, function->getFriendObjectKind() && names_no_space(function));
  } else if (same.size() == 1 &&
             (space_of(function) == Space::HostDevice || space_of(same[0]) == Space::HostDevice)) {
    merge(same[0], function, false);
  } else if (same.size() > 1 && space_of(function) == Space::HostDevice) {
    // A function of the C library, with its twin. This is the one for the side at hand.
    is_device_pass() ? function->dropAttr<CUDAHostAttr>() : function->dropAttr<CUDADeviceAttr>();
    return;
  }
  next(self, function, previous);
}

RULE(specializations, "A specialization or an instantiation need not repeat its template's spaces.");
bool is_matching_template = false;
AROUND(Space, SemaCUDA, IdentifyTarget, const FunctionDecl *function, bool ignores_inferred) {
  return is_matching_template && ignores_inferred ? Space::HostDevice
                                                  : next(self, function, ignores_inferred);
}
AROUND(Space, SemaCUDA, IdentifyTarget, const ParsedAttributesView &attributes) {
  return is_matching_template ? Space::HostDevice : next(self, attributes);
}
AROUND(DeclResult, Sema, ActOnExplicitInstantiation, Scope *scope, SourceLocation extern_keyword,
       SourceLocation template_keyword, Declarator &declarator) {
  const llvm::SaveAndRestore matching(is_matching_template, is_users(template_keyword));
  return next(self, scope, extern_keyword, template_keyword, declarator);
}
AROUND(bool, Sema, CheckFunctionTemplateSpecialization, FunctionDecl *function,
       TemplateArgumentListInfo *arguments, LookupResult &previous, bool is_qualified_friend) {
  const llvm::SaveAndRestore matching(is_matching_template, is_users(function));
  const bool is_silent = names_no_space(function), was_device = space_of(function) == Space::Device;
  if (next(self, function, arguments, previous, is_qualified_friend)) return true;
  // Clang has added the template's attributes. What calls will find is the declaration made from the
  // template.
  if (auto *made = previous.getAsSingle<FunctionDecl>(); made && is_matching_template) {
    merge(made, function, is_silent);
    if (was_device) widened_functions.insert(function->getLocation());
  }
  return false;
}

RULE(device_bodies, "The host's side does not read device functions, which may use names that it lacks.");
AROUND(Decl *, Parser, ParseFunctionStatementBody, Decl *declaration, Parser::ParseScope &scope) {
  const FunctionDecl *function = declaration ? declaration->getAsFunction() : nullptr;
  if (is_device_pass() || !function || !is_device_only(space_of(function)) || function->isConstexpr() ||
      function->getReturnType()->getContainedDeducedType())
    return next(self, declaration, scope);
  const SourceLocation opening = self.ConsumeBrace();
  CachedTokens skipped;
  if (!self.ConsumeAndStoreUntil(tok::r_brace, skipped, false)) fail(opening, "this '{' is never closed");
  Stmt *empty = CompoundStmt::Create(sema().Context, {}, FPOptionsOverride(), opening, self.PrevTokLocation);

  scope.Exit();
  return sema().ActOnFinishFunctionBody(declaration, empty);
}

}  // namespace
}  // namespace scalepy
