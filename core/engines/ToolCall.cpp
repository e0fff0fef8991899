#include "core/engines/ToolCall.h"

#include "core/job/Headers.h"

namespace irscope {

QStringList ToolCall::argumentsFor(const QString& input, const QString& output) const {
    if (tool == "ocloc") {
        const bool isBelow = directory.startsWith(kIncludeFolder);
        return QStringList{"compile", "-file",
                           QString("../").repeated(isBelow ? directory.count(u'/') + 1 : 0) + input} +
               arguments;
    }
    return arguments + (tool == "sed" ? QStringList{input} : QStringList{input, "-o", output});
}

} // namespace irscope
