#include "core/assembly/Registers.h"

#include "core/support/Text.h"

namespace irscope {

std::vector<RegisterOperand> accessesTo(const RegisterOperand& wanted, std::string_view listing,
                                        const Dialect& dialect, const std::stop_token& stop) {
    const std::string file = wanted.file.toStdString();
    std::vector<RegisterOperand> accesses;
    for (int number = 0; const std::string_view line : splitLines(listing)) {
        if (stop.stop_requested())
            break;
        for (RegisterOperand& operand :
             contains(line, file) ? dialect.registersIn(line) : std::vector<RegisterOperand>()) {
            operand.line = number;
            if (operand.overlaps(wanted) && operand.span.begin < operand.span.end)
                accesses.push_back(std::move(operand));
        }
        ++number;
    }
    return accesses;
}

} // namespace irscope
