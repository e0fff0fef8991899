// How entry points reach a function, as a tree that grows from the function up through its callers.
#pragma once

#include "core/analysis/CallGraph.h"

#include <QSet>

namespace irscope {

/// Each is a caller's symbol and its callee's.
using CallSet = QSet<std::pair<QString, QString>>;

struct CallerRow {
    QString function; ///< the symbol; empty for a row that is about no single function
    QString title;
    QString note; ///< what makes it an entry, and what is odd about it
    bool warns = false;
    CallSet calls; ///< those of all the chains that go through this row
    std::vector<CallerRow> callers;
};

CallerRow callerTreeOf(const CallGraph& graph, int function);

/// A row without callers for each function that has a warning, apart from `except`.
std::vector<CallerRow> oddFunctionsOf(const CallGraph& graph, const QString& except);

} // namespace irscope
