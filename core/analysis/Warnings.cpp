#include "core/analysis/Warnings.h"

#include "core/support/Text.h"

#include <QRegularExpression>

#include <unordered_map>

namespace irscope {

QStringList warningsIn(const protocol::StepLog& log) {
    // Clang puts the place first, and LLVM the severity. Clang's quotes of the source start with spaces.
    static const QRegularExpression diagnostic(R"(^(\S.*?: )?(warning|(fatal |LLVM )?error): )",
                                               QRegularExpression::CaseInsensitiveOption);
    QStringList warnings;
    for (const std::string_view line : splitLines(log.output))
        if (const QString text = toQString(line); diagnostic.match(text).hasMatch())
            warnings << text.trimmed().remove("<unknown>:0:0: ");
    return warnings;
}

void WarnedSteps::catchUp(const Trace& trace, const std::stop_token& stop) {
    const std::vector<Step>& all = trace.timeline().steps();
    std::unordered_map<ContentId, bool> warns{{0, false}};
    for (; searched < std::ssize(all) && !stop.stop_requested(); ++searched) {
        const auto [known, isNew] = warns.try_emplace(all[searched].log);
        if (isNew)
            known->second = !warningsIn(trace.log(searched).value_or(protocol::StepLog())).empty();
        if (known->second)
            steps.insert(searched);
    }
}

} // namespace irscope
