// What FileCheck made of each CHECK line.
#pragma once

#include "core/support/Result.h"

#include <QStringList>

namespace irscope::lit {

struct Check {
    enum class State : std::uint8_t { NotReached, Passed, Failed };

    int line = 0; ///< in the test, from 1; 0 for a pattern from the command line
    QString text;
    State state = State::NotReached;
    /// From 1: the one that it matched, or came closest to, or where its search began. 0 if there is none.
    int outputLine = 0;
    QString message; ///< why it failed
};

QString toString(Check::State state);

/// What makes FileCheck tell about every directive.
QStringList annotationOptions();

/// `arguments` are those of the RUN line, and `report` what FileCheck printed with the options above.
std::vector<Check> readChecks(std::string_view test, const QString& fileName, const QStringList& arguments,
                              const QString& report);

/// The values of an option of FileCheck, however it is spelled.
QStringList valuesOf(const QStringList& arguments, const QString& option);

} // namespace irscope::lit
