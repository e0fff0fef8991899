#include "views/graph/GraphPane.h"

#include "views/session/Notice.h"
#include "views/session/OptionsMenu.h"
#include "views/session/Saving.h"

#include <QLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>

namespace irscope {

GraphPane::GraphPane(Session& session, const QString& name)
    : Pane(session), view_(new GraphView(name)), search_(new QLineEdit), menu_(new QMenu(this)) {
    search_->setPlaceholderText(tr("Search, then Enter"));
    search_->setAccessibleName(tr("Search %1").arg(name));
    controls().addWidget(search_);
    controls()
        .addAction(tr("Fit"), view_, &GraphView::fit)
        ->setToolTip(tr("Show the whole graph (0); + and − zoom"));
    setFocusProxy(view_);

    connect(&session, &Session::currentFunctionChanged, this, &GraphPane::invalidate);
    connect(search_, &QLineEdit::returnPressed, this, &GraphPane::findNext);
    connect(view_, &GraphView::nodeClicked, this, [this](const QString& key) {
        if (const int node = whole_.indexOf(key); node >= 0)
            choose(Graph::Node(whole_.nodes[node]));
    });
}

QAction* GraphPane::addOption(const QString& key, const QString& text, const QString& tip, bool initially) {
    QAction* option = addSwitch(key, text, tip, initially);
    controls().removeAction(option);
    menu_->addAction(option);
    return option;
}

void GraphPane::addMenuButton() {
    menu_->addSeparator();
    for (const QString suffix : {"svg", "png", "dot"})
        menu_->addAction(tr("Export as %1…").arg(suffix.toUpper()), this, [this, suffix] { save(suffix); });
    addOptionsButton(controls(), menu_);
}

/// How much is shown depends on the room.
void GraphPane::resizeEvent(QResizeEvent* event) {
    Pane::resizeEvent(event);
    invalidate();
}

QString GraphPane::explainMissingCode() const {
    const std::optional<Trace>& trace = session().trace();
    const QString& function = session().currentFunction();
    if (!trace || function.isEmpty())
        return tr("This input defines no function. A function with a body would be drawn here.");
    const Timeline& timeline = trace->timeline();
    const QString name = session().functions()->nameOf(function);
    const int selected = session().selection().step;
    for (int step = selected + 1; step < timeline.stepCount(); ++step)
        if (timeline.instructionsAt(function, step) > 0)
            return tr("%1 has no code yet at this step. Select %2 or a later step.")
                .arg(name, timeline.passOf(step).key());
    for (int step = selected; step > 0; --step)
        if (timeline.instructionsAt(function, step - 1) > 0)
            return tr("%1 is gone at this step. Select a step before %2, or another function.")
                .arg(name, timeline.passOf(step).key());
    return tr("%1 is only declared in this module. Pick a function that has a body.").arg(name);
}

void GraphPane::startFind() {
    search_->selectAll();
    search_->setFocus();
}

void GraphPane::reset() {
    drawing_.cancel();
    whole_ = {};
    view_->setDrawing({});
    view_->setCaption({});
}

void GraphPane::setGraph(Graph whole, Graph shown, const QString& centre, const QString& message) {
    whole_ = std::move(whole);
    drawing_.start(
        [graph = std::move(shown), centre, lettering = GraphView::lettering(),
         previous = view_->drawing().placement](const std::stop_token& stop) {
            return draw(graph, centre, lettering, previous, stop);
        },
        [this, message](Result<Drawing> drawing) {
            if (!drawing)
                notice().warn(drawing.error());
            else if (drawing->leftOut > 0)
                notice().inform(tr("Too large to lay out: %1 nodes that are far from the selection are left "
                                   "out. Search finds them.")
                                    .arg(drawing->leftOut));
            else
                notice().inform(message);
            layout()->activate(); // the notice takes room that fitting must know of
            view_->setDrawing(drawing ? *std::move(drawing) : Drawing());
        });
}

void GraphPane::findNext() {
    const auto has = [this](const QString& text) {
        return text.contains(search_->text(), Qt::CaseInsensitive);
    };
    const std::size_t first = whole_.indexOf(view_->selected()) + 1;
    for (std::size_t offset = 0; offset < whole_.nodes.size(); ++offset) {
        const Graph::Node node = whole_.nodes[(first + offset) % whole_.nodes.size()];
        if (has(node.title) || (node.body.empty() ? has(node.key) : std::ranges::any_of(node.body, has))) {
            choose(node);
            return;
        }
    }
    notice().inform(tr("No node has '%1'.").arg(search_->text()));
}

void GraphPane::save(const QString& suffix) {
    const QByteArray bytes = suffix == "svg"   ? view_->toSvg()
                             : suffix == "png" ? view_->toPng()
                                               : view_->drawing().graph.toDot().toUtf8();
    if (const Result<> saved = askAndSave(this, "graph." + suffix, bytes); !saved)
        notice().warn(saved.error());
}

} // namespace irscope
