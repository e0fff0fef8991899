// Runs ocloc, and the tools that prepare its input, in a folder of their own.
#pragma once

#include "core/engines/Events.h"
#include "core/support/ScratchFolder.h"

namespace irscope {

class DumpingRun {
public:
    /// `variables` say what to dump, and what to leave out.
    DumpingRun(const Job& job, QStringList variables, const std::stop_token& stop)
        : job_(job), variables_(std::move(variables)), limits_(limitsOf(job.options, stop)) {}

    Result<Exit> compile() const;

    /// All that the tools have printed.
    std::string messages() const;
    QString folder() const { return folder_.path(); }
    QString dumps() const { return folder_.filePath("dumps"); }

private:
    const Job& job_;
    QStringList variables_;
    Limits limits_;
    ScratchFolder folder_;
};

} // namespace irscope
