// A shader's SPIR-V as the disassembler writes it: as instructions, and as the parts of a trace.
#pragma once

#include "core/protocol/Events.h"

#include <QStringList>

namespace irscope::mesa {

struct Instruction {
    QString result; ///< with its `%`; empty if it has none
    QString opcode;
    QStringList operands; ///< a string keeps its quotes

    QString toString() const;
};

/// It passes over comments, and over whatever else is no instruction.
std::vector<Instruction> instructionsIn(std::string_view text);

QString withoutQuotes(const QString& operand);

/// `entry` is the execution model and the name of the entry point, with a space between them. The result is a
/// header and the functions, whose names end in `suffix`. What the module declares gets a name in place of
/// its number, so that a function's text says which constant it uses.
std::vector<protocol::Change> partsOfModule(std::vector<Instruction> module, const QString& entry,
                                            const QString& suffix);

} // namespace irscope::mesa
