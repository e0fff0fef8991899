#include "views/window/Commands.h"

#include "views/compare/CompareWindow.h"
#include "views/repro/BisectDialog.h"
#include "views/repro/ExportDialog.h"
#include "views/session/Debugger.h"
#include "views/session/Pane.h"
#include "views/theme/Theme.h"
#include "views/validate/ValidationPane.h"
#include "views/validate/Validations.h"
#include "views/whatif/DebugDialog.h"
#include "views/whatif/ModuleDialog.h"
#include "views/whatif/SkipDialog.h"

#include <QMenu>

namespace irscope {
namespace {

using Condition = std::function<bool()>;

class Adder {
public:
    Adder(QMenu& menu, Session& session) : menu_(menu), session_(session) {}

    /// Without a condition, it needs a run.
    QAction* operator()(const char* name, const QString& text, QKeyCombination keys,
                        const std::function<void()>& run, const Condition& condition = {}) const {
        QAction* action = menu_.addAction(text, keys, &session_, run);
        action->setObjectName(name);
        action->setToolTip(action->iconText() + " (" + action->shortcut().toString() + ")");
        const auto enable = [action, condition, &session = session_] {
            action->setEnabled(session.trace() && (!condition || condition()));
        };
        for (const auto signal : {&Session::traceChanged, &Session::selectionChanged})
            QObject::connect(&session_, signal, action, enable);
        QObject::connect(&session_, &Session::activityChanged, action, enable);
        enable();
        return action;
    }

    /// For a dialog that runs the compiler.
    void dialog(const char* name, const QString& text, QKeyCombination keys, QWidget* window,
                const std::function<QDialog*(const Trace&, int, const Permit&)>& create) const {
        const auto show = [=, &session = session_] {
            const std::optional<Trace> trace = session.trace();
            if (const std::optional<Permit> permit = askForConsent(window, session); trace && permit)
                create(*trace, session.selection().step, *permit)->show();
        };
        (*this)(name, text, keys, show, [&session = session_] { return !session.isRecording(); });
    }

private:
    QMenu& menu_;
    Session& session_;
};

} // namespace

void addReproductionCommands(QMenu& menu, QWidget* window, Session& session) {
    const Adder add(menu, session);
    add(
        "validate", QMenu::tr("&Validate"), Qt::CTRL | Qt::SHIFT | Qt::Key_R,
        [=, &session] {
            Q_EMIT session.paneRequested("validation");
            window->findChild<ValidationPane*>()->validateAll();
        },
        [&session] { return !session.isRecording(); })
        ->setToolTip(QMenu::tr("Find the first step that changes what a kernel computes (Ctrl+Shift+R)"));
    add.dialog("export", QMenu::tr("&Export Reproducer…"), Qt::CTRL | Qt::Key_E, window,
               [=, &session](const Trace& trace, int step, const Permit& permit) {
                   return new ExportDialog(window, trace, step, permit,
                                           Validations::of(session).kernelMiscompiledAt(step));
               });
    add.dialog("bisect", QMenu::tr("&Bisect…"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, window,
               [=, &session](const Trace& trace, int, const Permit& permit) {
                   return new BisectDialog(window, session, trace, permit);
               });
}

void addWhatIfCommands(QMenu& menu, QWidget* window, Session& session) {
    const Adder add(menu, session);
    add.dialog("skip", QMenu::tr("Run &Without Passes…"), Qt::CTRL | Qt::Key_K, window,
               [=, &session](const Trace& trace, int, const Permit& permit) {
                   return new SkipDialog(window, session, trace, permit);
               });
    add.dialog("edit", QMenu::tr("Edit the &Module…"), Qt::CTRL | Qt::Key_M, window,
               [=, &session](const Trace& trace, int step, const Permit& permit) {
                   // The runs that hidden editors have made keep their texts.
                   for (ModuleDialog* editor : window->findChildren<ModuleDialog*>())
                       if (editor->isHidden())
                           editor->deleteLater();
                   return new ModuleDialog(window, session, trace, step, permit);
               });
    add(
        "edit-again", QMenu::tr("Back to the Module &Editor"), Qt::CTRL | Qt::SHIFT | Qt::Key_M,
        [=] {
            if (const QList<ModuleDialog*> editors = window->findChildren<ModuleDialog*>();
                !editors.empty()) {
                editors.back()->show();
                editors.back()->activateWindow();
            }
        },
        [=] { return window->findChild<ModuleDialog*>() != nullptr; });
}

void addComparingCommand(QMenu& menu, QWidget* window, Session& session) {
    const Adder add(menu, session);
    add(
        "compare", QMenu::tr("Com&pare Runs…"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
        [=, &session] { (new CompareWindow(window, session))->show(); },
        [&session] { return session.runs().size() > 1 && !session.isRecording(); });
}

void addDebuggerCommands(QMenu& menu, QWidget* window, Session& session) {
    const Adder add(menu, session);
    Debugger& debugger = session.debugger();
    add("continue", QMenu::tr("&Continue"), Qt::Key_F6, [=, &debugger] {
        debugger.proceed(window, 1);
    })->setIcon(theme::icon("continue"));
    add("continue-back", QMenu::tr("Continue Back&wards"), Qt::SHIFT | Qt::Key_F6, [=, &debugger] {
        debugger.proceed(window, -1);
    })->setIcon(theme::icon("continue-back"));
    add("break", QMenu::tr("&Break at This Pass"), Qt::Key_F9,
        [&] { debugger.toggle(debugger.breakpointAt(session.selection().step)); });
    add.dialog("debug", QMenu::tr("&Debug This Step…"), Qt::CTRL | Qt::SHIFT | Qt::Key_D, window,
               [=](const Trace& trace, int step, const Permit& permit) {
                   return new DebugDialog(window, trace, step, permit);
               });
    menu.addSeparator();
    add("bookmark", QMenu::tr("Book&mark This Step"), Qt::CTRL | Qt::Key_D,
        [&] { debugger.toggleBookmark(session.selection().step); });
    add("note", QMenu::tr("&Note on This Step…"), Qt::CTRL | Qt::Key_N,
        [=, &debugger, &session] { debugger.editNote(window, session.selection().step); });
    add("next-bookmark", QMenu::tr("Ne&xt Bookmark"), Qt::Key_F2, [&] { debugger.goToBookmark(1); });
    add("previous-bookmark", QMenu::tr("&Previous Bookmark"), Qt::SHIFT | Qt::Key_F2,
        [&] { debugger.goToBookmark(-1); });
}

void addRetracingCommands(QMenu& menu, Session& session) {
    const Adder add(menu, session);
    add(
        "back", QMenu::tr("&Back"), Qt::ALT | Qt::Key_Left, [&] { session.retrace(-1); },
        [&] { return session.canRetrace(-1); });
    add(
        "forward", QMenu::tr("For&ward"), Qt::ALT | Qt::Key_Right, [&] { session.retrace(1); },
        [&] { return session.canRetrace(1); });
    const auto turn = [&session](int direction) {
        const auto count = static_cast<int>(session.runs().size());
        session.showRun((session.currentRun() + count + direction) % count);
    };
    const Condition hasSeveral = [&] { return session.runs().size() > 1; };
    add("next-run", QMenu::tr("Next &Run"), Qt::CTRL | Qt::Key_PageDown, [=] { turn(1); }, hasSeveral);
    add("previous-run", QMenu::tr("Previous R&un"), Qt::CTRL | Qt::Key_PageUp, [=] { turn(-1); }, hasSeveral);
}

} // namespace irscope
