#include "core/support/ScratchFolder.h"

#include "tests/support/Fixtures.h"

#include <QDir>

#include <filesystem>

namespace irscope::test {
namespace {

void makeOld(const QString& folder) {
    std::filesystem::last_write_time(folder.toStdString(),
                                     std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
}

/// As a killed process leaves it.
QString abandonedFolder() {
    QTemporaryDir folder(QDir::temp().filePath("irscope-XXXXXX.scratch"));
    folder.setAutoRemove(false);
    QDir(folder.path()).mkdir("inside");
    return folder.path();
}

TEST(ScratchFolders, OnlyAbandonedOnesAreRemoved) {
    const ScratchFolder inUse;
    const QTemporaryDir someoneElses(QDir::temp().filePath("irscope-XXXXXX"));
    const QString abandoned = abandonedFolder();
    const QString justMade = abandonedFolder();
    for (const QString& folder : {inUse.path(), someoneElses.path(), abandoned})
        makeOld(folder);

    ScratchFolder::removeAbandoned();
    EXPECT_FALSE(QFileInfo::exists(abandoned));
    for (const QString& folder : {inUse.path(), someoneElses.path(), justMade})
        EXPECT_TRUE(QFileInfo::exists(folder)) << folder.toStdString();
}

} // namespace
} // namespace irscope::test
