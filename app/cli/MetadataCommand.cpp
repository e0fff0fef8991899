// irscope metadata
#include "app/cli/Output.h"
#include "core/analysis/metadata/Tree.h"
#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

using metadata::Item;
using metadata::Mark;

class MetadataCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "metadata",
                .purpose = "Print the decoded metadata after a step, with what it changed",
                .example = "irscope metadata blur.irscope igc-resource-allocator --changed"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.required("STEP", step_, kStepHelp);
        syntax.flag("--changed", options_.changedOnly, "only what the step added, removed or changed");
        syntax.flag("--hide-empty", options_.hideEmpty, "leave out empty and zero fields");
        syntax.optional("--search", options_.search, "only entries with this text");
        syntax.optional(
            "--ids", ids_,
            "the table of implicit-argument ids, A to F; default: that of the compiler, else a guess");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        replay_.permit = trust_.permitFor(trace);
        const int step = TRY(findStep(trace.timeline(), step_));
        const int from = std::max(step - 1, 0);
        options_.idTable = TRY(metadata::parseIdTable(ids_));
        if (const Result<> fetched = TrueMetadata({from, step}).fetch(trace, replay_); !fetched)
            printWarning(fetched.error().cause + ". " + fetched.error().remedy);
        tree_ = TRY(metadata::Tree::build(trace, from, step, options_));
        printWarning(tree_->caveat());

        const std::optional<metadata::IdChoice>& ids = tree_->ids();
        if (json_) {
            print(QJsonDocument(QJsonObject{{"step", step},
                                            {"stale", !tree_->caveat().isEmpty()},
                                            {"ids", ids ? QJsonValue(ids->describe()) : QJsonValue()},
                                            {"metadata", childrenAsJson(tree_->root())}}));
        } else {
            if (ids)
                printLine("Implicit-argument ids: " + ids->describe());
            printChildren(tree_->root(), 0);
        }
        if (wasCut_)
            printWarning(QString("the tree is cut at a depth of %1. `irscope show` prints every node")
                             .arg(metadata::kMaxDepth));
        return Success;
    }

private:
    /// A raw node is spelt out once, or debug info would never end.
    bool isRepeat(Item& item) {
        const std::optional<std::uint32_t> node = item.rawNode();
        wasCut_ |= item.isCut;
        return item.isCycle || (node && !item.isCut && !printed_.insert(*node).second);
    }

    void printChildren(Item& parent, qsizetype depth) {
        for (const std::unique_ptr<Item>& item : tree_->childrenOf(parent)) {
            QString line = QString(" +-~ ").at(static_cast<int>(item->mark)) + QString(1 + 2 * depth, u' ') +
                           item->key();
            if (!item->value().isEmpty() || item->mark == Mark::Changed)
                line += ": " + item->value();
            if (item->mark == Mark::Changed)
                line += "  (was " + item->oldValue() + u')';
            if (!item->raw().isEmpty() && !item->raw().endsWith(u' ' + item->value()) &&
                !item->raw().contains(u'"' + item->value() + u'"') && item->raw() != item->value())
                line += "  [" + item->raw() + u']';
            if (item->isCut)
                line += "  (cut)";
            const bool repeats = isRepeat(*item);
            printLine(repeats && (item->isCycle || item->value().isEmpty()) ? line + "  (see above)" : line);
            if (!repeats)
                printChildren(*item, depth + 1);
        }
    }

    QJsonArray childrenAsJson(Item& parent) {
        QJsonArray children;
        for (const std::unique_ptr<Item>& item : tree_->childrenOf(parent)) {
            QJsonObject json{{"key", item->key()},
                             {"value", item->value()},
                             {"raw", item->raw()},
                             {"change", toString(item->mark)}};
            if (item->mark == Mark::Changed)
                json.insert("was", item->oldValue());
            if (item->isCut)
                json.insert("cut", true);
            if (isRepeat(*item))
                json.insert("repeated", true);
            else if (const QJsonArray inner = childrenAsJson(*item); !inner.empty())
                json.insert("children", inner);
            children.append(json);
        }
        return children;
    }

    QString path_;
    QString step_;
    QString ids_;
    bool json_ = false;
    metadata::TreeOptions options_;
    ReplayOptions replay_;
    std::shared_ptr<metadata::Tree> tree_;
    std::set<std::uint32_t> printed_;
    bool wasCut_ = false;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> metadataCommand() {
    return std::make_unique<MetadataCommand>();
}

} // namespace irscope::cli
