#include "views/start/Questions.h"

#include "core/job/Examples.h"
#include "views/session/Session.h"

#include <QAction>
#include <QWidget>

namespace irscope {

QString Question::examplePath() const {
    return folderOfExamples() + u'/' + example;
}

std::span<const Question> questions() {
    static const std::vector<Question> all{
        {.text = QObject::tr("Why does my kernel spill?"),
         .answer = QObject::tr("See the register pressure after each pass, and the pass that raised it."),
         .ownInput = QObject::tr("Build command…"),
         .openingAction = "open-command",
         .example = "questions/spills.hip",
         .action = "show-registers"},
        {.text = QObject::tr("Which pass made the result wrong?"),
         .answer = QObject::tr("Run the kernel on the CPU after each pass, and export a reproducer."),
         .ownInput = QObject::tr("Kernel…"),
         .openingAction = "open",
         .example = "clamp.cl",
         .action = "validate"},
        {.text = QObject::tr("Why does this lit test fail?"),
         .answer = QObject::tr("Step through its RUN line, on any LLVM, with each CHECK line marked."),
         .ownInput = QObject::tr("Test…"),
         .openingAction = "open",
         .example = "questions/fold.mir",
         .action = "show-checks"},
        {.text = QObject::tr("What do AMD and Intel make of my shader?"),
         .answer = QObject::tr("Compile it with both Vulkan drivers, and compare their assembly."),
         .ownInput = QObject::tr("Shaders…"),
         .openingAction = "open",
         .example = "tonemap.frag",
         .secondTarget = "anv:dg2",
         .action = "compare"},
        {.text = QObject::tr("What happened in these dumps?"),
         .answer = QObject::tr("Read what IGC, Triton or XLA has left in a folder, as steps."),
         .ownInput = QObject::tr("Folder…"),
         .openingAction = "open-folder",
         .example = "questions/igc-dumps.tar.xz",
         .action = "show-kernels"}};
    return all;
}

void leadToAnswer(const Question& question, Session& session, QWidget& window) {
    const QString name = "guide";
    delete window.findChild<QObject*>(name, Qt::FindDirectChildrenOnly);
    auto* guide = new QObject(&window);
    guide->setObjectName(name);
    QObject::connect(&session, &Session::openingFailed, guide, &QObject::deleteLater);
    const auto goOn = [&question, &session, &window, guide] {
        const std::optional<Trace>& trace = session.trace();
        if (session.isRecording())
            return;
        const bool isShown = trace && session.inputPath() == question.examplePath();
        if (isShown && !question.secondTarget.isEmpty() && trace->job().options.target.isEmpty()) {
            session.rerun({.target = question.secondTarget});
            return;
        }
        delete guide;
        if (isShown)
            window.findChild<QAction*>(question.action)->trigger();
    };
    QObject::connect(&session, &Session::overviewChanged, guide, goOn, Qt::QueuedConnection);
}

} // namespace irscope
