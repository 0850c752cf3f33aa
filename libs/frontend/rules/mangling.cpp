// The symbols of function templates hold the expressions in their signatures, which GCC and clang spell
// differently. While clang makes a symbol, each name in them is qualified in a way that it spells as GCC
// does.
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Mangle.h>

#include "../session.h"

namespace scalepy {
namespace {

struct Respellings : DynamicRecursiveASTVisitor {
  // GCC gives the qualifier as a whole type. Clang does so for typeof.
  bool VisitDependentScopeDeclRefExpr(DependentScopeDeclRefExpr *name) override {
    if (name->getQualifier().getKind() != NestedNameSpecifier::Kind::Type) return true;
    const QualType scope = QualType(name->getQualifier().getAsType(), 0).getCanonicalType();
    const QualType whole = sema().Context.getTypeOfType(scope, TypeOfKind::Qualified);
    add(name->QualifierLoc, {NestedNameSpecifier(whole.getTypePtr()), nullptr});
    return true;
  }

  // GCC leaves out the namespace of a function or of a variable template.
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *name) override {
    if (!name->getQualifier().getAsRecordDecl() && !name->getQualifier().isDependent())
      add(name->QualifierLoc, {});
    return true;
  }

  // A symbol has no aliases.
  bool TraverseTypeLoc(TypeLoc written, bool with_qualifier) override {
    return TraverseType(written.getType().getCanonicalType(), with_qualifier);
  }

  void add(NestedNameSpecifierLoc &qualifier, NestedNameSpecifierLoc other) {
    found.insert({&qualifier, other});
  }

  llvm::MapVector<NestedNameSpecifierLoc *, NestedNameSpecifierLoc> found;
};

RULE(template_symbols,
     "A function template has the symbol that GCC gives it, also with `enable_if` or `decltype`.");
AROUND(void, MangleContext, mangleName, GlobalDecl declaration, raw_ostream &symbol) {
  const auto *function = dyn_cast<FunctionDecl>(declaration.getDecl());
  const FunctionTemplateDecl *pattern = function ? function->getPrimaryTemplate() : nullptr;
  if (!pattern) return next(self, declaration, symbol);
  Respellings respellings;
  respellings.TraverseType(pattern->getTemplatedDecl()->getType().getCanonicalType());
  for (auto &[qualifier, other] : respellings.found) std::swap(*qualifier, other);
  next(self, declaration, symbol);
  for (auto &[qualifier, other] : respellings.found) std::swap(*qualifier, other);
}

}  // namespace
}  // namespace scalepy
