#include "core/analysis/EntrySearch.h"

#include "core/support/Demangling.h"
#include "core/support/Text.h"
#include "passes/schema/BuiltInPasses.h"

namespace irscope {
namespace {

/// A cache hit skips the calls in between, which the graph still has.
QStringList pathBetween(const CallGraph& calls, const QString& function, const QString& entry) {
    if (const std::optional<int> start = calls.find(function))
        for (const CallGraph::Chain& chain : calls.chainsOf(*start).chains) {
            QStringList names;
            for (const int link : chain)
                names << calls.functions()[link].name;
            if (names.back() == entry)
                return names;
        }
    return {function, entry};
}

/// Empty for a remark that is about something else.
QString describe(const protocol::Remark& remark) {
    using namespace schema::search;
    const QString callee = demangled(toQString(remark.callee));
    const QString caller = demangled(toQString(remark.caller));
    const std::string& event = remark.name;
    return event == kCached        ? "cache hit: " + caller
           : event == kIsEntry     ? "is an entry itself"
           : event == kParent      ? "checks " + caller + ", which calls " + callee
           : event == kFound       ? "finds " + caller + ", and caches it for " + callee
           : event == kFoundCached ? "cache hit on that caller: " + caller + ", now cached for " + callee
           : event == kNotFound    ? "finds no entry"
                                   : QString();
}

} // namespace

Result<std::vector<SearchEvent>> entrySearchAt(const Trace& trace, int step) {
    std::vector<SearchEvent> events;
    if (!trace.timeline().passOf(step).builtIn ||
        !schema::kJointMatrix.isSpelled(trace.timeline().passOf(step).argument.toStdString()))
        return events;
    const CallGraph calls = TRY(CallGraph::after(trace, step - 1));
    const protocol::StepLog log = TRY(trace.log(step));
    for (const protocol::Remark& remark : log.remarks) {
        const QString what = describe(remark);
        if (what.isEmpty())
            continue;
        const QString sought = toQString(remark.function);
        const QStringList ends{toQString(remark.callee), toQString(remark.caller)};
        events.push_back({.text = demangled(sought) + ": " + what,
                          .path = remark.name == schema::search::kParent
                                      ? ends
                                      : pathBetween(calls, ends.front(), ends.back())});
    }
    return events;
}

} // namespace irscope
