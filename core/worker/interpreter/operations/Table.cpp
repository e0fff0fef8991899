#include "core/worker/interpreter/operations/Table.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace irscope::worker::interpreter {
namespace {

const Table& allOperations() {
    static const Table all = [] {
        Table table;
        for (const auto add : {addIntegerOperations, addFloatOperations, addMoves, addAccesses, addControl,
                               addOpenCl, addImages, addSubGroups, addAmdgpu, addNvptx, addIgc})
            add(table);
        return table;
    }();
    return all;
}

bool adopt(const std::string& name, Instruction& call) {
    const Operation* operation = findOperation(name);
    if (operation != nullptr)
        static_cast<Operation&>(call) = *operation;
    return operation != nullptr;
}

bool isDigit(char character) {
    return std::isdigit(static_cast<unsigned char>(character)) != 0;
}

/// As "v4f32", "p1" or "bf16" in the name of an overloaded intrinsic.
bool isTypeSuffix(std::string_view suffix) {
    return suffix == "bf16" || suffix.starts_with("sl_") ||
           (suffix.size() > 1 && std::string_view("vipfa").find(suffix[0]) != std::string_view::npos &&
            isDigit(suffix[1]));
}

bool removePrefix(std::string& name, std::string_view prefix) {
    const bool has = name.starts_with(prefix);
    name.erase(0, has ? prefix.size() : 0);
    return has;
}

/// By the mangled types of the parameters. The first type that is no pointer, qualifier or vector counts.
bool startsWithUnsigned(std::string_view types) {
    for (const std::string_view skipped : {"P", "U3AS", "V", "K", "U7_Atomic", "Dv"})
        if (types.starts_with(skipped))
            return startsWithUnsigned(
                types.substr(std::min(types.find_first_not_of("0123456789_", skipped.size()), types.size())));
    return !types.empty() && std::string_view("htjmyb").find(types.front()) != std::string_view::npos;
}

/// Takes `_rtz` or the like from a conversion's name.
std::optional<int> takeRounding(std::string& name) {
    for (const auto& [suffix, rounding] : {std::pair("_rte", FE_TONEAREST), std::pair("_rtz", FE_TOWARDZERO),
                                           std::pair("_rtp", FE_UPWARD), std::pair("_rtn", FE_DOWNWARD)})
        if (name.ends_with(suffix)) {
            name.resize(name.size() - 4);
            return rounding;
        }
    return std::nullopt;
}

/// `type` is what follows `convert_`, as "uchar4_sat".
bool resolveConversion(const std::string& type, std::optional<int> rounding, Instruction& call) {
    if (call.operands.size() != 1 ||
        !adopt(std::string("cl convert") + (type.starts_with('u') ? " unsigned" : "") +
                   (type.ends_with("_sat") ? " sat" : ""),
               call))
        return false;
    call.rounding = rounding.value_or(call.result.type.isFloat() ? FE_TONEAREST : FE_TOWARDZERO);
    return true;
}

} // namespace

const Operation* findOperation(const std::string& name) {
    const auto found = allOperations().find(name);
    return found != allOperations().end() ? &found->second : nullptr;
}

const Operation& operationNamed(const std::string& name) {
    return allOperations().at(name);
}

void alias(Table& table, Prefix prefix,
           std::initializer_list<std::pair<const char*, const char*>> newAndOldNames) {
    for (const auto& [name, original] : newAndOldNames) {
        const Operation operation = table.at(original);
        table[prefix + name] = operation;
    }
}

bool resolveOpenClBuiltIn(std::string name, Instruction& call) {
    const std::optional<int> rounding = takeRounding(name);
    if (removePrefix(name, "convert_"))
        return resolveConversion(name, rounding, call);
    removePrefix(name, "__spirv_ocl_");
    if (name.starts_with("vload") || name.starts_with("vstore"))
        std::erase_if(name, isDigit);
    if (name.ends_with("_explicit"))
        name.resize(name.rfind('_'));
    if (removePrefix(name, "atom_") || removePrefix(name, "atomic_fetch_"))
        name = "atomic_" + name;
    const bool isApproximate =
        removePrefix(name, "native_") || removePrefix(name, "half_") || removePrefix(name, "fast_");
    const bool isOfFloats = name.starts_with("atomic_")
                                ? call.result.type.isFloat()
                                : !call.operands.empty() && call.operands.front().type.isFloat();
    if (!(isOfFloats && adopt("cl float " + name, call)) &&
        !(call.has(Instruction::Unsigned) && adopt("cl unsigned " + name, call)) &&
        !adopt("cl " + name, call))
        return false;
    call.ulps = isApproximate ? kApproximate : call.ulps;
    call.rounding = rounding.value_or(call.rounding);
    return true;
}

bool resolveBuiltIn(std::string_view symbol, Instruction& call) {
    if (symbol.starts_with("_Z")) {
        std::size_t length = 0;
        const char* start = std::from_chars(symbol.data() + 2, symbol.data() + symbol.size(), length).ptr;
        symbol.remove_prefix(start - symbol.data());
        if (length == 0 || length > symbol.size())
            return false;
        call.flags |= startsWithUnsigned(symbol.substr(length)) ? Instruction::Unsigned : 0;
        call.name = symbol;
        return resolveOpenClBuiltIn(std::string(symbol.substr(0, length)), call);
    }
    // The name of a structure in a suffix has dots of its own, as in "p1struct.S" or "s_class.C".
    for (const std::string_view kind : {"struct.", "class.", "union."})
        if (const std::size_t at = symbol.find(kind);
            at != std::string_view::npos && at > 0 && (symbol[at - 1] == '_' || isDigit(symbol[at - 1])))
            symbol = symbol.substr(0, at);
    for (std::string name(symbol); !adopt(name, call); name.resize(name.rfind('.')))
        if (name.find('.') == std::string::npos || !isTypeSuffix(name.substr(name.rfind('.') + 1)))
            return false;
    return true;
}

} // namespace irscope::worker::interpreter
