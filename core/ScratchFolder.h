// A temporary folder that does not outlive irscope for long, even if irscope is killed.
#pragma once

#include <QTemporaryDir>

namespace irscope {

class ScratchFolder : public QTemporaryDir {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    /// Removes this user's scratch folders whose process is gone.
    static void removeAbandoned();

private:
    int lock_; ///< on the folder; the kernel releases it however the process ends
};

} // namespace irscope
