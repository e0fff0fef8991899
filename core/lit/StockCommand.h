// What a RUN line tells `opt` or `llc`.
#pragma once

#include "core/lit/Shell.h"

namespace irscope::lit {

struct StockCommand {
    explicit StockCommand(const Command& command);

    QString input; ///< empty if it reads its standard input
    QString triple, architecture, device;
    std::optional<QString> passes; ///< of opt's -passes, or llc's -run-pass
    std::optional<QString> level;
    bool typedPointers = false;
    bool verifyEach = false;
    bool usesNewManager = false; ///< llc does
    QStringList options;         ///< all others that bear on the passes

    QStringList call; ///< the program and its arguments, without those that name its input and its output

private:
    bool take(const QString& name, const QString& value);

    bool isLlc_;
};

} // namespace irscope::lit
