#include "core/worker/record/Focus.h"

#include "core/protocol/Twins.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include <map>

namespace irscope::worker {
namespace {

enum class Fit : std::uint8_t { Symbol, Identifier, Part, None };

std::string withoutSpaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

/// Without its scope, its template arguments and its parameters.
std::string identifierOf(const std::string& symbol) {
    llvm::ItaniumPartialDemangler demangler;
    const std::unique_ptr<char, decltype(&std::free)> name(
        demangler.partialDemangle(symbol.c_str()) ? nullptr : demangler.getFunctionBaseName(nullptr, nullptr),
        &std::free);
    return name ? name.get() : symbol;
}

/// A name that irscope has shortened counts up to its ellipsis.
Fit fitOf(llvm::StringRef typed, const std::string& symbol) {
    typed.consume_front("@");
    if (typed == symbol)
        return Fit::Symbol;
    if (typed == identifierOf(symbol))
        return Fit::Identifier;
    const std::string part = withoutSpaces(typed.split("…").first.split("...").first.str());
    return !part.empty() && llvm::StringRef(withoutSpaces(llvm::demangle(symbol))).contains(part) ? Fit::Part
                                                                                                  : Fit::None;
}

} // namespace

void Focus::resolveIn(const llvm::Module& module) {
    if (!symbols_.empty())
        return;
    for (const std::string& typed : channel_.request().only) {
        std::map<Fit, std::vector<std::string>> ranking;
        for (const llvm::Function& function : module)
            if (!function.isDeclaration())
                ranking[fitOf(typed, function.getName().str())].push_back(function.getName().str());

        std::vector<std::string>& others = ranking[Fit::None];
        if (ranking.size() == 1) {
            std::ranges::transform(others, others.begin(), identifierOf);
            channel_.reject({.cause = "--only: the input defines no function '" + typed + "'",
                             .unknownName = typed,
                             .validNames = others});
        }
        for (const std::string& symbol : ranking.begin()->second) {
            symbols_.insert(symbol);
            symbols_.insert(std::string(protocol::kTwinPrefix) + symbol);
        }
    }
}

bool Focus::meets(const Unit& unit) const {
    return isOnEverything() || unit.functions.empty() ||
           llvm::any_of(unit.survivors(),
                        [this](const llvm::Function* function) { return holds(*function); });
}

} // namespace irscope::worker
