// A test's result, for people and for programs.
#pragma once

#include "core/lit/Runner.h"

#include <QJsonObject>

namespace irscope::lit {

/// "12 of 14 checks passed, 1 failed"
QString summarize(const std::vector<Checking>& checkings);

/// The verdict, then each RUN line with its CHECK lines: all of them, or only those that failed.
QString describe(const Test& test, const TestResult& result, bool everyCheck);

QJsonObject toJson(const Test& test, const TestResult& result);

} // namespace irscope::lit
