// Decides what becomes of each of clang's diagnostics. A build must not fail, or grow noisy, on a warning
// that neither nvcc nor the host compiler has.
#include "diagnostics.h"

#include <clang/Basic/AllDiagnostics.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

#include <map>

namespace scalepy {
namespace {

using Level = DiagnosticsEngine::Level;
constexpr unsigned silent = ~0u;

// The errors that nvcc lets pass, and after which clang goes on as nvcc does.
RULE(dependent_base, "A call with dependent arguments finds a member of a dependent base class.");
RULE(template_keyword, "In a type's name, a dependent template needs no `template` keyword.");
RULE(shadowed_parameter, "A local name may hide a template parameter.");
RULE(late_default_argument, "A later declaration of a template may add a default argument.");
RULE(instantiation_specifiers, "An explicit instantiation may say `inline` or `static`.");
RULE(qualified_member, "A member's declaration may repeat the name of its class.");
RULE(weaker_alignment, "An `alignas` below a type's own alignment is allowed.");
const llvm::DenseMap<unsigned, unsigned> tolerated_errors = {
    {diag::err_found_in_dependent_base, silent},
    {diag::err_found_later_in_class, silent},
    {diag::err_missing_dependent_template_keyword, silent},
    {diag::err_explicit_instantiation_inline, silent},
    {diag::err_explicit_instantiation_storage_class, silent},
    {diag::err_member_extra_qualification, 427},
    {diag::err_template_param_shadow, 497},
    {diag::err_param_default_argument_template_redecl, 802},
    {diag::err_param_default_argument_member_template_redecl, unnumbered},
    {diag::err_typecheck_invalid_restrict_not_pointer, unnumbered},
    {diag::err_alignas_underaligned, 1160},
    {diag::err_pragma_loop_compatibility, unnumbered},
};

// The warnings that nvcc has too, with its numbers. Where clang is the stricter, the number is left out.
RULE(default_errors, "What clang refuses by default, but has a warning option for, is at most a warning.");
const llvm::DenseMap<unsigned, unsigned> shared_warnings = {
    {diag::warn_remainder_division_by_zero, unnumbered},
    {diag::warn_shift_negative, unnumbered},
    {diag::warn_shift_gt_typewidth, unnumbered},
    {diag::warn_integer_constant_overflow, 61},
    {diag::warn_impcast_integer_precision_constant, unnumbered},
    {diag::ext_return_missing_expr, 117},
    {diag::warn_array_index_exceeds_bounds, unnumbered},
    {diag::warn_array_index_precedes_bounds, unnumbered},
    {diag::warn_format_conversion_argument_type_mismatch, unnumbered},
    {diag::warn_printf_insufficient_data_args, 224},
    {diag::warn_printf_data_arg_not_used, 225},
    {diag::ext_increment_bool, 708},
    {diag::warn_pointer_to_int_cast, 767},
    {diag::warn_void_pointer_to_int_cast, 767},
    {diag::warn_falloff_nonvoid, unnumbered},
    {diag::warn_ret_stack_addr_ref, 1056},
    {diag::warn_ret_local_temp_addr_ref, 1056},
    {diag::warn_deprecated, 1215},
    {diag::warn_deprecated_message, 1444},
    {diag::ext_typecheck_addrof_temporary, 1308},
    {diag::warn_attribute_wrong_decl_type, unnumbered},
    {diag::warn_attribute_wrong_decl_type_str, unnumbered},
    {diag::ext_deprecated_string_literal_conversion, 2464},
    {diag::ext_pp_macro_redef, unnumbered},
    {diag::pp_hash_warning, unnumbered},
    {diag::warn_pragma_message, unnumbered},
    {diag::warn_cannot_pass_non_pod_arg_to_vararg, silent},
    {diag::warn_non_pod_vararg_with_format_string, silent},
};

// Clang's names for warnings that GCC names differently.
StringRef gcc_name(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("#warnings", "cpp")
      .Case("reorder-ctor", "reorder")
      .Case("unused-local-typedef", "unused-local-typedefs")
      .Case("return-stack-address", "return-local-addr")
      .Case("division-by-zero", "div-by-zero")
      .Case("format-insufficient-args", "format")
      .Default(name);
}

// Clang analyses a function's flow after it has left the function.
const FunctionDecl *finishing = nullptr;
AROUND(Decl *, Sema, ActOnFinishFunctionBody, Decl *function, Stmt *body, bool is_instantiation,
       bool keeps_scope) {
  const llvm::SaveAndRestore<const FunctionDecl *> subject(finishing,
                                                           function ? function->getAsFunction() : nullptr);
  return next(self, function, body, is_instantiation, keeps_scope);
}
const FunctionDecl *subject_function() { return finishing ? finishing : current_function(); }

bool is_about_device_code(const Diagnostic &diagnostic) {
  if (const FunctionDecl *function = subject_function(); function && is_device_only(space_of(function)))
    return true;
  // The host pass reads no device code, and so cannot tell that something is unused.
  if (!diagnostic.getNumArgs() || diagnostic.getArgKind(0) != DiagnosticsEngine::ak_nameddecl) return false;
  const auto *subject = reinterpret_cast<const NamedDecl *>(diagnostic.getRawArg(0));
  return !subject_function() && (subject->hasAttr<CUDADeviceAttr>() || subject->hasAttr<CUDAGlobalAttr>() ||
                                 subject->hasAttr<CUDAConstantAttr>() || subject->hasAttr<CUDASharedAttr>());
}

bool host_compiler_gives(const Diagnostic &diagnostic) {
  if (is_device_pass() || is_about_device_code(diagnostic)) return false;
  const StringRef name =
      diagnostic.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(diagnostic.getID());
  return !session.host_warnings || session.host_warnings->contains(gcc_name(name));
}

// What `#pragma nv_diag_suppress` and its kin have said, from a place on.
using Levels = std::map<std::string, Level>;
std::vector<std::pair<SourceLocation, Levels>> pragma_levels;
std::vector<Levels> pushed_levels;

Levels latest_levels() { return pragma_levels.empty() ? Levels() : pragma_levels.back().second; }

class LevelPragma : public PragmaHandler {
 public:
  LevelPragma(StringRef name, std::optional<Level> level) : PragmaHandler(name), level_(level) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &token) override {
    Levels levels = latest_levels();
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token)) {
      const std::string word = preprocessor.getSpelling(token);
      if (word == "push") {
        pushed_levels.push_back(levels);
      } else if (word == "pop" && !pushed_levels.empty()) {
        levels = std::move(pushed_levels.back());
        pushed_levels.pop_back();
      } else if (level_) {
        levels[word] = *level_;
      } else {
        levels.erase(word);
      }
    }
    pragma_levels.emplace_back(sources().getExpansionLoc(introducer.Loc), std::move(levels));
  }

 private:
  std::optional<Level> level_;
};

RULE(diagnostic_pragmas, "`#pragma nv_diag_suppress` and its kin act on warnings by their numbers.");
AROUND(void, CompilerInstance, createPreprocessor, TranslationUnitKind kind) {
  next(self, kind);
  if (self.getFrontendOpts().ProgramAction == frontend::PrintPreprocessedInput) return;
  const std::pair<StringRef, std::optional<Level>> pragmas[] = {
      {"nv_diag_suppress", Level::Ignored}, {"nv_diag_warning", Level::Warning},
      {"nv_diag_error", Level::Error},      {"nv_diag_default", std::nullopt},
      {"nv_diag_once", std::nullopt},       {"nv_diagnostic", std::nullopt}};
  for (auto [name, level] : pragmas) self.getPreprocessor().AddPragmaHandler(new LevelPragma(name, level));
}

Level level_of(unsigned number, SourceLocation place) {
  const std::string name = std::to_string(number);
  Level level = Level::Warning;
  for (const auto &[named, chosen] : session.levels)
    if (named == name) level = chosen;
  const auto after = llvm::partition_point(pragma_levels, [&](const auto &entry) {
    return sources().isBeforeInTranslationUnit(entry.first, sources().getExpansionLoc(place));
  });
  if (after != pragma_levels.begin() && after[-1].second.contains(name)) level = after[-1].second.at(name);
  if (level != Level::Warning) return level;
  if (session.compiler->getDiagnostics().getIgnoreAllWarnings()) return Level::Ignored;
  return session.all_warnings_fail && number != unnumbered ? Level::Error : level;
}

void report(Level level, SourceLocation place, const Twine &message) {
  DiagnosticsEngine &engine = session.compiler->getDiagnostics();
  engine.Report(place, engine.getCustomDiagID(level, "%0")) << message.str();
}

// Whether clang should print it. If not, it may have been printed in another form.
bool keeps(const Diagnostic &diagnostic, const DiagnosticsEngine &engine) {
  const unsigned id = diagnostic.getID();
  const DiagnosticIDs &ids = *engine.getDiagnosticIDs();
  if (DiagnosticIDs::IsCustomDiag(id)) return true;
  const auto as_warning = [&](unsigned number) {
    const FunctionDecl *function = subject_function();
    const bool other_pass_reports =
        is_device_pass() ? function && space_of(function) == Space::Host : is_about_device_code(diagnostic);
    if (number != silent && !other_pass_reports) warn(diagnostic.getLocation(), number, text_of(diagnostic));
    return false;
  };
  if (const auto found = tolerated_errors.find(id); found != tolerated_errors.end())
    return as_warning(found->second);
  if (ids.isNote(id) || !ids.isWarningOrExtension(id)) return !Interception::offer(diagnostic);
  if (engine.isIgnored(id, diagnostic.getLocation())) return false;
  const bool is_default_error = ids.isDefaultMappingAsError(id);
  if (!is_default_error && host_compiler_gives(diagnostic)) return true;
  return (is_default_error || shared_warnings.contains(id)) && as_warning(shared_warnings.lookup(id));
}

AROUND(bool, DiagnosticsEngine, EmitDiagnostic, const DiagnosticBuilder &builder, bool is_forced) {
  // The driver has an engine too, before the compile begins.
  if (!session.compiler || keeps(Diagnostic(&self, builder), self)) return next(self, builder, is_forced);
  self.setLastDiagnosticIgnored(true);
  return false;
}

}  // namespace

void warn(SourceLocation place, unsigned number, const Twine &message) {
  const Level level = is_users(place) ? level_of(number, place) : Level::Ignored;
  if (level == Level::Ignored) return session.compiler->getDiagnostics().setLastDiagnosticIgnored(true);
  report(level, place, message + (number == unnumbered ? "" : " [#" + std::to_string(number) + "]"));
}

void fail(SourceLocation place, const Twine &message) { report(Level::Error, place, message); }
void note(SourceLocation place, const Twine &message) { report(Level::Note, place, message); }

std::string text_of(const Diagnostic &diagnostic) {
  SmallString<128> text;
  diagnostic.FormatDiagnostic(text);
  return std::string(text);
}

bool is_error(const Diagnostic &diagnostic) {
  return diagnostic.getDiags()->getDiagnosticLevel(diagnostic.getID(), diagnostic.getLocation()) ==
         Level::Error;
}

bool Interception::offer(const Diagnostic &diagnostic) {
  for (Interception *each = innermost_; each; each = each->outer_)
    if (each->takes_(diagnostic)) return true;
  return false;
}

}  // namespace scalepy
