// Tests need no display, and touch none of the user's settings.
#include "views/session/LatestJob.h"

#include <QApplication>
#include <QTemporaryDir>

#include <gtest/gtest.h>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", QFile::encodeName(home.filePath("config")));
    qputenv("XDG_DATA_HOME", QFile::encodeName(home.filePath("data")));
    qputenv("XDG_CACHE_HOME", QFile::encodeName(home.filePath("cache")));
    qputenv("XDG_RUNTIME_DIR", QFile::encodeName(home.path()));
    qputenv("TMPDIR", QFile::encodeName(home.path()));
    qputenv("QT_QPA_PLATFORM", "offscreen");
    if (!qEnvironmentVariableIsSet("RC_PARAMS")) // set it to try the properties on other cases
        qputenv("RC_PARAMS", "seed=1 max_success=500");

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("irscope");
    const int status = RUN_ALL_TESTS();
    irscope::LatestJob::waitForAll();
    QApplication::processEvents();
    return status;
}
