// What a trace says about its run as a whole, and how that is written as JSON.
#pragma once

#include "core/job/Job.h"
#include "core/protocol/Events.h"

namespace irscope {

enum class Outcome : std::uint8_t {
    Unfinished, ///< still being recorded, or irscope was killed
    Succeeded,
    Failed,
    Cancelled,
};

struct RunInfo {
    std::vector<protocol::Tool> tools; ///< the compiler first
    Outcome outcome = Outcome::Unfinished;
    double seconds = 0;
    QString signature; ///< shows that this user recorded the job
    QString warning;   ///< about the input, from a validator
    QString advice;    ///< after a failure on a device that was guessed: that it was, and which one works

    /// "IGC 1.0.12504.6"
    QString compiler() const;
    QString versionOf(std::string_view tool) const;
};

/// Without the input's bytes and headers, which are content of their own.
QString toJson(const Job& job);
std::optional<Job> jobFromJson(const QString& json);

QString toJson(const RunInfo& run);
RunInfo runFromJson(const QString& json);

} // namespace irscope
