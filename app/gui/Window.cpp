#include "app/gui/Window.h"

#include "app/cli/Output.h"
#include "core/support/Interruption.h"
#include "core/support/ScratchFolder.h"
#include "views/window/MainWindow.h"

#include <QApplication>

namespace irscope::gui {

int run(char* program, const cli::WindowRequest& request) {
    const auto isUnset = qEnvironmentVariableIsEmpty;
    if (isUnset("DISPLAY") && isUnset("WAYLAND_DISPLAY") && isUnset("QT_QPA_PLATFORM")) {
        cli::printError(
            {.cause = "there is no display to open the window on",
             .remedy = "Set DISPLAY, or use `irscope run`, which needs none. See `irscope --help`."});
        return cli::WrongUse;
    }

    int argumentCount = 1; // the rest are not Qt's to read
    const QApplication application(argumentCount, &program);
    QApplication::setOrganizationName("irscope");
    QApplication::setApplicationName("irscope");
    QApplication::setDesktopFileName("org.irscope.irscope");
    ScratchFolder::removeAbandoned();
    // Unlike `quit`, this asks no questions about unsaved runs.
    const Interruption interruption([] { LatestJob::post({}, [] { QApplication::exit(); }); });
    int status = 0;
    {
        MainWindow window;
        window.show();
        if (request.isTrusted)
            window.trustNextCommand();
        if (!request.input.isEmpty() || !request.job.command.empty())
            window.open(request.input, request.job, request.step);
        status = QApplication::exec();
        window.saveSettings();
    }
    // The window has cancelled its work. What that posts on its way out may still hold temporary folders.
    LatestJob::waitForAll();
    QApplication::processEvents();
    return status;
}

} // namespace irscope::gui
