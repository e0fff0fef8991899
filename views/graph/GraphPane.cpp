#include "views/graph/GraphPane.h"

#include "views/session/Notice.h"
#include "views/session/Saving.h"

#include <QLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace irscope {

GraphPane::GraphPane(Session& session, const QString& name)
    : Pane(session), view_(new GraphView(name)), search_(new QLineEdit) {
    search_->setPlaceholderText(tr("Search, then Enter"));
    search_->setAccessibleName(tr("Search %1").arg(name));
    controls().addWidget(search_);
    controls()
        .addAction(tr("Fit"), view_, &GraphView::fit)
        ->setToolTip(tr("Show the whole graph (0); + and − zoom"));

    auto* button = new QToolButton;
    button->setText(tr("Export"));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    for (const QString suffix : {"svg", "png", "dot"})
        button->menu()->addAction(suffix.toUpper() + "…", this, [this, suffix] { save(suffix); });
    controls().addWidget(button);
    setFocusProxy(view_);

    connect(search_, &QLineEdit::returnPressed, this, &GraphPane::findNext);
    connect(view_, &GraphView::nodeClicked, this, [this](const QString& key) {
        if (const int node = whole_.indexOf(key); node >= 0)
            choose(Graph::Node(whole_.nodes[node]));
    });
}

void GraphPane::startFind() {
    search_->selectAll();
    search_->setFocus();
}

void GraphPane::reset() {
    drawing_.cancel();
    whole_ = {};
    view_->setDrawing({});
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
