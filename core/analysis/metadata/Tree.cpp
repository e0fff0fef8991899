#include "core/analysis/metadata/Tree.h"

#include "core/diff/LineMatcher.h"
#include "core/replay/Replay.h"

namespace irscope::metadata {
namespace {

constexpr const char* kAttachments = "function attachments";

bool isEmpty(const Entry& entry) {
    static const QStringList nothing{"", "0", "false", "null", "0.000000e+00"};
    // An entry with only a raw value, as an implicit argument is, says it all in its key.
    const bool speaks =
        entry.isRaw ? entry.value.isEmpty() || !nothing.contains(entry.value)
                    : !nothing.contains(entry.value) || (entry.value.isEmpty() && entry.raw.startsWith(u'i'));
    return !speaks && std::ranges::all_of(entry.children, isEmpty);
}

/// For two entries that are the same apart from the order of what is below them.
bool hasSameOrder(const Entry& before, const Entry& after) {
    return before.key == after.key && (before.children.isSharedWith(after.children) ||
                                       std::ranges::equal(before.children, after.children, hasSameOrder));
}

/// The true metadata of the step, or else of the nearest step before it that has any.
Result<std::optional<Artifact>> latestTruth(const Trace& trace, int step) {
    int latest = -1;
    for (const QString& name : TRY(trace.artifactNames(kMetadataArtifact)))
        if (name.toInt() <= step)
            latest = std::max(latest, name.toInt());
    return trace.artifact(kMetadataArtifact, QString::number(latest));
}

Entry decode(const Module& module, char idTable, bool defersIgcMetadata, TreeMemo& memo) {
    Entry attachments{.key = kAttachments};
    std::size_t argumentNames = 0; // which the schemas show
    for (const auto& entry : module.functions) {
        const auto& [name, header] = entry;
        argumentNames = qHashMulti(argumentNames, name, header.hash);
        Entry function = memo.functions.get(qHashMulti(0, name, header.hash, module.lastAlteration), [&] {
            return decodeAttachments(module, entry.first, entry.second);
        });
        if (!function.children.empty())
            attachments.children.push_back(std::move(function));
    }
    Entry all;
    for (const Module::Root& root : module.roots) {
        if (defersIgcMetadata && root.name == "IGCMetadata")
            all.children.push_back({.key = "!IGCMetadata", .children = {{.key = "…", .value = "decoding"}}});
        else
            all.children.push_back(memo.roots.get(qHashMulti(argumentNames, root.name, root.hash, idTable),
                                                  [&] { return decodeRoot(module, root, idTable); }));
    }
    if (!attachments.children.empty())
        all.children.push_back(std::move(attachments));
    return all;
}

} // namespace

QString toString(Mark mark) {
    return QStringList{"same", "added", "removed", "changed", "inside"}.at(static_cast<int>(mark));
}

QString Item::path() const {
    const QString above = parent != nullptr && parent->parent != nullptr ? parent->path() : QString();
    return above.isEmpty() || key().startsWith(u'[') ? above + key() : above + u'/' + key();
}

QString Item::definition() const {
    const Entry& entry = shown();
    return entry.source.node ? nodes_[entries_[1] != nullptr ? 1 : 0]->definitionOf(entry.source) : entry.raw;
}

Result<std::shared_ptr<Tree>> Tree::build(const Trace& trace, int from, int to, const TreeOptions& options,
                                          TreeMemo* memo) {
    TreeMemo own;
    auto tree = std::make_shared<Tree>();
    tree->options_ = options;
    TRY(tree->load(trace, {from, to}, memo != nullptr ? *memo : own));
    std::set<std::uint32_t> searched;
    if (!options.search.isEmpty())
        tree->prune(tree->root_, searched);
    return tree;
}

Result<> Tree::load(const Trace& trace, std::array<int, 2> steps, TreeMemo& memo) {
    for (const int side : {0, 1})
        modules_[side] = TRY(moduleAfter(trace, steps[side], &memo.headers));

    const std::vector<int> lacking = TRY(stepsLackingMetadata(trace, {steps[0], steps[1]}));
    std::optional<Artifact> truth;
    for (const int side : {0, 1}) {
        const bool isStale = steps[side] >= 0 && hasStaleMetadata(trace, steps[side]);
        truth = isStale ? TRY(latestTruth(trace, steps[side])) : std::nullopt;
        if (truth)
            modules_[side].useTrueMetadata(truth->text);
    }
    if (!lacking.empty() && lacking.back() == stepWithModule(trace.timeline(), steps[1]))
        caveat_ = truth ? "!IGCMetadata is stale: it is that of step " + truth->name
                        : "!IGCMetadata is stale: IGC writes it back only between stages";
    else if (!lacking.empty())
        caveat_ = "the marks in !IGCMetadata are stale: they may be of earlier steps";
    else if (truth)
        caveat_ = truth->warning;

    const IdChoice ids = chooseIdTable(trace, modules_[1], options_.idTable);
    if (modules_[1].root("igc.functions") != nullptr || modules_[1].root("IGCMetadata") != nullptr)
        ids_ = ids;
    const std::array igc{modules_[0].root("IGCMetadata"), modules_[1].root("IGCMetadata")};
    const bool defers = options_.defersIgcMetadata && options_.search.isEmpty() && igc[0] != nullptr &&
                        igc[1] != nullptr && igc[0]->hash == igc[1]->hash &&
                        modules_[0].root("igc.functions") != nullptr &&
                        modules_[1].root("igc.functions") != nullptr;
    for (const int side : {0, 1}) {
        Module& module = modules_[side];
        // What is about kernels comes first, and the long !IGCMetadata after it.
        std::ranges::stable_sort(module.roots, {}, [](const Module::Root& root) {
            return root.name == "IGCMetadata"                                        ? 1
                   : root.name.contains("kernel") || root.name.contains("functions") ? 0
                                                                                     : 2;
        });
        entries_[side] = decode(module, ids.table, defers, memo);
        root_.entries_[side] = &entries_[side];
        root_.nodes_[side] = module.nodes.get();
    }
    return {};
}

/// The Nth entry with a key is matched with the Nth that had it.
std::vector<std::unique_ptr<Item>> Tree::matchChildren(Item& item) const {
    std::vector<std::unique_ptr<Item>> children;
    std::map<QString, std::vector<Item*>> unmatched;
    for (const int side : {1, 0}) {
        const Entry* entry = item.entries_[side];
        if (entry == nullptr || item.isCycle || item.isCut)
            continue;
        if (entry->isRaw)
            item.rawEntries_[side] = rawChildren(*item.nodes_[side], (*item.nodes_[side])[entry->source]);
        for (int place = 0;
             const Entry& child : entry->isRaw ? std::as_const(item.rawEntries_[side]) : entry->children) {
            std::vector<Item*>& namesakes = unmatched[child.key];
            if (side == 1 || namesakes.empty())
                namesakes.insert(namesakes.begin(), children.emplace_back(std::make_unique<Item>()).get());
            Item& target = side == 1 ? *namesakes.front() : *namesakes.back();
            const Module::Root* root = &item == &root_ ? modules_[side].root(child.key.mid(1)) : nullptr;
            (side == 1 ? target.place : target.placeBefore_) = place++;
            target.entries_[side] = &child;
            target.nodes_[side] = root != nullptr ? root->nodes.get() : item.nodes_[side];
            if (side == 0)
                namesakes.pop_back();
        }
    }
    return children;
}

std::vector<std::unique_ptr<Item>>& Tree::childrenOf(Item& item) {
    if (item.children_)
        return *item.children_;
    std::vector<std::unique_ptr<Item>>& children = item.children_.emplace(matchChildren(item));
    for (const std::unique_ptr<Item>& child : children) {
        const auto [before, after] = child->entries_;
        child->parent = &item;
        child->depth_ = item.depth_ + 1;
        child->isCut = child->rawNode() && child->depth_ >= kMaxDepth;
        child->mark = before == nullptr                        ? Mark::Added
                      : after == nullptr                       ? Mark::Removed
                      : isSame(*before, *after, child->nodes_) ? Mark::Same
                      : before->value != after->value          ? Mark::Changed
                                                               : Mark::ChangedInside;
        child->hasMoves = options_.marksMoves && child->mark == Mark::Same && !hasSameOrder(*before, *after);
        for (const Item* above = &item; above->parent != nullptr && child->rawNode(); above = above->parent)
            child->isCycle |= above->rawNode() == child->rawNode();
    }
    // The order of the roots is irscope's own.
    if (options_.marksMoves && &item != &root_ && (item.mark != Mark::Same || item.hasMoves))
        markMoves(children);
    if (options_.functions && item.parent == &root_ && item.key() == kAttachments)
        foldFunctions(children);
    std::erase_if(children, [this](const std::unique_ptr<Item>& child) { return isHidden(*child); });
    for (int row = 0; const std::unique_ptr<Item>& child : children)
        child->row = row++;
    return children;
}

/// Entries that were only pushed along, by others that came or went or moved, have not moved themselves.
void Tree::markMoves(const std::vector<std::unique_ptr<Item>>& children) {
    std::vector<Item*> kept;
    std::vector<Hash> after;
    for (const std::unique_ptr<Item>& child : children) {
        if (child->place < 0 || child->placeBefore_ < 0)
            continue;
        kept.push_back(child.get());
        after.push_back(child->placeBefore_);
    }
    if (std::ranges::is_sorted(after))
        return;
    std::vector<Hash> before = after;
    std::ranges::sort(before);
    for (Item* child : kept)
        child->movedFrom = child->placeBefore_;
    for (const Match& match : matchInOrder(before, after))
        kept[match.after]->movedFrom = -1;
}

void Tree::foldFunctions(std::vector<std::unique_ptr<Item>>& children) const {
    const Functions& functions = *options_.functions;
    std::erase_if(children, [&](const std::unique_ptr<Item>& child) {
        return !child->isNews() && options_.search.isEmpty() && functions.isFolded(child->key().mid(1));
    });
    std::ranges::stable_sort(children, {}, [&](const std::unique_ptr<Item>& child) {
        return functions.roleOf(child->key().mid(1));
    });
}

bool Tree::isHidden(const Item& item) const {
    const bool cameOrWent = item.mark == Mark::Added || item.mark == Mark::Removed;
    return (options_.changedOnly && !item.isNews()) ||
           (options_.hideEmpty && (!item.isNews() || cameOrWent) && isEmpty(item.shown()));
}

bool Tree::isSame(const Entry& before, const Entry& after, std::array<const Nodes*, 2> nodes) {
    if (before.key != after.key || before.value != after.value || before.isRaw != after.isRaw)
        return false;
    if (before.isRaw)
        return isSameNode(before.source, after.source, nodes);
    if (before.children.isSharedWith(after.children))
        return true;
    const auto same = [&](const Entry& left, const Entry& right) { return isSame(left, right, nodes); };
    // Entries that only changed places are the same.
    return std::ranges::equal(before.children, after.children, same) ||
           (before.children.size() == after.children.size() &&
            std::ranges::is_permutation(before.children, after.children, same));
}

/// A pair that is met again is taken for equal, which ends cycles. If no pair differs, that was right.
bool Tree::isSameNode(const Operand& before, const Operand& after, std::array<const Nodes*, 2> nodes) {
    struct Visit {
        const Operand* before;
        const Operand* after;
        int parent = -1;
    };
    std::vector<Visit> visits{{.before = &before, .after = &after}};
    const auto pairOf = [&](const Visit& visit) {
        return NodePair(nodes[1], visit.before->node.value_or(0), visit.after->node.value_or(0));
    };
    // All nodes that lead to a difference differ too. Remembering them keeps a long chain from being walked
    // once for each of its nodes.
    const auto differs = [&](const Visit& visit) {
        for (int above = visit.parent; above >= 0; above = visits[above].parent)
            differentNodes_.insert(pairOf(visits[above]));
        return false;
    };
    std::set<NodePair> assumed;
    for (int index = 0; index < std::ssize(visits); ++index) {
        const Visit visit = visits[index];
        if (!visit.before->node || !visit.after->node) {
            if (visit.before->plain() != visit.after->plain())
                return differs(visit);
            continue;
        }
        if (sameNodes_.contains(pairOf(visit)) || !assumed.insert(pairOf(visit)).second)
            continue;
        const Node& old = (*nodes[0])[*visit.before];
        const Node& now = (*nodes[1])[*visit.after];
        if (differentNodes_.contains(pairOf(visit)) || old.kind != now.kind ||
            !std::ranges::equal(old.operands, now.operands, {}, &Operand::label, &Operand::label))
            return differs(visit);
        for (std::size_t operand = 0; operand < old.operands.size(); ++operand)
            visits.push_back(
                {.before = &old.operands[operand], .after = &now.operands[operand], .parent = index});
    }
    sameNodes_.merge(assumed);
    return true;
}

/// Keeps what matches, with all above and below it. A raw node is searched only where it is first met.
bool Tree::prune(Item& item, std::set<std::uint32_t>& searched) {
    const auto has = [this](const QString& text) {
        return text.contains(options_.search, Qt::CaseInsensitive);
    };
    item.matches = &item != &root_ && (has(item.key()) || has(item.value()));
    const std::optional<std::uint32_t> node = item.rawNode();
    if (item.matches || item.isCut || (node && !searched.insert(*node).second))
        return item.matches;
    std::vector<std::unique_ptr<Item>> kept;
    for (std::unique_ptr<Item>& child : childrenOf(item)) {
        child->row = static_cast<int>(kept.size());
        if (prune(*child, searched))
            kept.push_back(std::move(child));
    }
    return !item.children_.emplace(std::move(kept)).empty();
}

} // namespace irscope::metadata
