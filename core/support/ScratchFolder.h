// A temporary folder that does not outlive irscope for long, even if irscope is killed.
#pragma once

#include "core/support/Result.h"

#include <QTemporaryDir>

namespace irscope {

class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    /// Fails if the folder could not be made, or if its disk is full. The error names the temporary folder.
    Result<> check() const;

    /// If the folder could not be made, these give paths at which nothing can be written.
    QString path() const;
    QString filePath(const QString& name) const { return path() + u'/' + name; }

    /// Removes this user's scratch folders whose process is gone.
    static void removeAbandoned();

private:
    QTemporaryDir folder_;
    int lock_; ///< on the folder; the kernel releases it however the process ends
};

/// Whether the disk of the temporary folder has so little room that a program may have failed for lack of it.
bool isTemporaryFolderFull();

tl::unexpected<Error> temporaryFolderIsFull();

} // namespace irscope
