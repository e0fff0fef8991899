// report.md: what a compiler's maintainers want to know, ready to paste into their tracker.
#pragma once

#include "core/repro/Reproduction.h"

namespace irscope::repro {

inline constexpr const char* kReportFile = "report.md";

struct ReportFacts {
    int step = 0;
    Recipe recipe;
    Expectation expectation;
    std::optional<Recipe> igcOpt;        ///< the one pass, where `recipe` is all of IGC
    std::optional<bool> igcOptRepeatsIt; ///< unset if that was not tried
    QString wrongCode; ///< for such a reproducer, the sections on what was expected and what happened
    QString verdict;
    QStringList notes;
    QStringList files;
};

/// "Crash in sroa on blur"
QString headlineOf(const Trace& trace, int step, bool isWrongCode = false);

Result<QString> reportFor(const Trace& trace, const ReportFacts& facts);

/// Without the folders that tell who the user is, or how their machine is laid out.
QString withoutPrivatePaths(QString text, const Job& job);

} // namespace irscope::repro
