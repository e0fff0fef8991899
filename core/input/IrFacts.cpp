#include "core/input/IrFacts.h"

#include "core/Text.h"
#include "core/diff/Tokenizer.h"

namespace irscope {
namespace {

QString unquoted(std::string_view text) {
    return text.size() < 2 ? QString() : toQString(text.substr(1, text.size() - 2));
}

} // namespace

IrFacts scanIr(std::string_view text) {
    IrFacts facts;
    std::vector<Token> tokens;
    for (const std::string_view line : splitLines(text)) {
        tokenize(line, Dialect::Ir, tokens);
        const auto at = [&](std::size_t index) {
            return index < tokens.size() ? tokens[index].in(line) : "";
        };
        if (at(0) == "target" && at(1) == "triple")
            facts.triple = unquoted(at(3));
        facts.vectorKernels |= at(0) == "!genx.kernels";
        facts.igcMetadata |= at(0) == "!igc.functions" || at(0) == "!IGCMetadata";

        for (std::size_t index = 0; index < tokens.size(); ++index) {
            facts.typedPointers |= at(index) == "*";
            facts.opaquePointers |=
                at(index) == "ptr" && tokens[index].kind == TokenKind::Word && at(index + 1) != ":";
            if (at(index) == "\"target-cpu\"" && at(index + 1) == "=")
                facts.devices << unquoted(at(index + 2));
        }
    }
    facts.devices.removeAll(QString());
    facts.devices.removeDuplicates();
    // LLVM reads a module that has both as one with opaque pointers.
    facts.typedPointers &= !facts.opaquePointers;
    return facts;
}

} // namespace irscope
