// The file that a recording goes to. It guards what was there before.
#pragma once

#include "core/job/Job.h"
#include "core/trace/RecorderLock.h"

namespace irscope {

class Destination {
public:
    /// Refuses one of the job's inputs, a path that another recorder is writing, and unless `isForced`, any
    /// file but a trace or an empty one.
    Result<> claim(const Job& job, const QString& path, bool isForced);

    /// Where to record: the path itself, or if that holds something, a file beside it.
    const QString& file() const { return file_; }

    /// Empties the file, for another attempt.
    void clear() const;

    /// Leaves all as it was before the claim.
    void abandon() const;

    /// Moves the recording to the path, in place of what was there.
    Result<> complete();

private:
    QString path_;
    QString file_;
    bool existed_ = false;
    RecorderLock pathLock_, fileLock_;
};

} // namespace irscope
