// The metadata after a step as one tree, with what was added, removed and changed since an earlier step.
#pragma once

#include "core/analysis/Functions.h"
#include "core/analysis/metadata/Decoding.h"
#include "core/analysis/metadata/IdTable.h"

#include <set>

namespace irscope::metadata {

/// Raw nodes can form chains of any length. The tree shows them down to this depth.
inline constexpr int kMaxDepth = 100;

struct TreeOptions {
    bool changedOnly = false;
    bool hideEmpty = false; ///< empty lists, and fields that are zero, false or empty
    QString search;
    std::optional<char> idTable;
    /// Most of the work goes into `!IGCMetadata`. This leaves a stand-in for its fields, unless it has
    /// changed, is searched, or comes first.
    bool defersIgcMetadata = false;
    /// Fills in `Item::movedFrom` and `Item::hasMoves`, and counts such entries as changed for `changedOnly`.
    bool marksMoves = false;
    /// If given, the functions' attachments list kernels first, and twins and library helpers only if
    /// changed.
    std::shared_ptr<const Functions> functions;

    bool operator==(const TreeOptions&) const = default;
};

enum class Mark : std::uint8_t { Same, Added, Removed, Changed, ChangedInside };

/// "added"; "inside" for `ChangedInside`.
QString toString(Mark mark);

class Item {
public:
    const QString& key() const { return shown().key; }
    const QString& value() const { return shown().value; }
    const QString& raw() const { return shown().raw; }
    QString oldValue() const { return mark == Mark::Changed ? entries_[0]->value : QString(); }
    QString path() const;

    /// The text of the node behind it, or of its operand.
    QString definition() const;

    bool isNews() const { return mark != Mark::Same || movedFrom >= 0 || hasMoves; }

    /// The raw node that it stands for, if its children are that node's operands.
    std::optional<std::uint32_t> rawNode() const {
        return shown().isRaw ? shown().source.node : std::nullopt;
    }

    Item* parent = nullptr;
    int row = 0;
    Mark mark = Mark::Same;
    int place = -1;        ///< among its siblings after the step, hidden ones included; -1 if it was removed
    int movedFrom = -1;    ///< its place before the step, if it has changed places with a sibling
    bool hasMoves = false; ///< it is the same, but for entries below it that changed places
    bool isCycle = false;  ///< it is one of its own ancestors, and so has no children
    bool isCut = false;    ///< it is a raw node at `kMaxDepth`, and so has no children
    bool matches = false;  ///< the search text is in it

private:
    friend class Tree;

    const Entry& shown() const { return entries_[1] != nullptr ? *entries_[1] : *entries_[0]; }

    int depth_ = 0;
    int placeBefore_ = -1;
    std::array<const Entry*, 2> entries_{};
    std::array<const Nodes*, 2> nodes_{};
    std::array<QList<Entry>, 2> rawEntries_;
    std::optional<std::vector<std::unique_ptr<Item>>> children_;
};

/// Most metadata is the same from step to step. With this, the trees of one trace decode it only once.
struct TreeMemo {
    HeaderMemo headers{20'000};
    Memo<std::size_t, Entry> roots{40};
    Memo<std::size_t, Entry> functions{20'000};
};

/// Children are made when they are first asked for, so only one thread may use a tree at a time.
class Tree {
public:
    /// Uses IGC's true metadata as far as the trace has it. Starts no replay.
    static Result<std::shared_ptr<Tree>> build(const Trace& trace, int from, int to,
                                               const TreeOptions& options, TreeMemo* memo = nullptr);

    Item& root() { return root_; }
    std::vector<std::unique_ptr<Item>>& childrenOf(Item& item);

    /// Nothing if the module has no implicit arguments.
    const std::optional<IdChoice>& ids() const { return ids_; }

    /// Why `!IGCMetadata`, or its marks, cannot be trusted; empty if they can.
    const QString& caveat() const { return caveat_; }

private:
    Result<> load(const Trace& trace, std::array<int, 2> steps, TreeMemo& memo);
    std::vector<std::unique_ptr<Item>> matchChildren(Item& item) const;
    static void markMoves(const std::vector<std::unique_ptr<Item>>& children);
    void foldFunctions(std::vector<std::unique_ptr<Item>>& children) const;
    bool isSame(const Entry& before, const Entry& after, std::array<const Nodes*, 2> nodes);
    bool isSameNode(const Operand& before, const Operand& after, std::array<const Nodes*, 2> nodes);
    bool prune(Item& item, std::set<std::uint32_t>& searched);
    bool isHidden(const Item& item) const;

    TreeOptions options_;
    std::array<Module, 2> modules_;
    std::array<Entry, 2> entries_;
    Item root_;
    std::optional<IdChoice> ids_;
    QString caveat_;
    using NodePair = std::tuple<const Nodes*, std::uint32_t, std::uint32_t>;
    std::set<NodePair> sameNodes_;
    std::set<NodePair> differentNodes_;
};

} // namespace irscope::metadata
