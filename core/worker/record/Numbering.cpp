#include "core/worker/record/Numbering.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

namespace irscope::worker {
namespace {

const llvm::MDNode* asNumberedNode(const llvm::Metadata* metadata) {
    if (metadata == nullptr || llvm::isa<llvm::DIExpression, llvm::DIArgList>(metadata))
        return nullptr;
    return llvm::dyn_cast<llvm::MDNode>(metadata);
}

/// Nearly all debug info leads to these, so a change below them is not shown as a change of their users.
bool isSharedDebugInfo(const llvm::MDNode& node) {
    return llvm::isa<llvm::DICompileUnit, llvm::DIType>(node);
}

} // namespace

void Numbering::watch(const llvm::Module& module) {
    module_ = &module;
    nodes_.clear();
    known_.clear();
    undefined_.clear();
    groups_.clear();
    restartSlots();
}

void Numbering::restartSlots() {
    slots_ = std::make_unique<llvm::ModuleSlotTracker>(module_, /*ShouldInitializeAllMetadata=*/false);
    slots_->setProcessHook([this](llvm::AbstractSlotTrackerStorage* storage, const llvm::Module*, bool) {
        slotStorage_ = storage;
    });
    // The tracker starts, and calls the hook, when it is first asked for a number.
    llvm::MDTuple::get(module_->getContext(), {})->printAsOperand(llvm::nulls(), *slots_, module_);

    numberBySlot_.clear();
    for (const Node& entry : nodes_)
        assignSlot(entry);
}

std::unique_ptr<llvm::ModuleSlotTracker> Numbering::slotsFor(const llvm::Function& function) {
    auto slots = std::make_unique<llvm::ModuleSlotTracker>(*slots_->getMachine(), module_);
    slots->incorporateFunction(function);
    // The shared tracker would read the function only when it is next asked, perhaps after a pass has deleted
    // it.
    if (!function.empty())
        slots->getLocalSlot(&function.getEntryBlock());
    return slots;
}

void Numbering::assignSlot(const Node& entry) {
    slotStorage_->createMetadataSlot(entry.node);
    numberBySlot_[slotStorage_->getMetadataSlot(entry.node)] = entry.number;
}

void Numbering::add(const llvm::MDNode& node) {
    const Node entry{.node = &node, .number = nextNumber_++, .fingerprint = fingerprint(node)};
    assignSlot(entry);
    undefined_.push_back(&node);
    // A resolved node lives as long as its context. Any other may be freed, so it is not looked at again.
    if (node.isResolved())
        nodes_.push_back(entry);
}

const llvm::MDNode* Numbering::introduce(const llvm::Metadata* metadata) {
    const llvm::MDNode* node = asNumberedNode(metadata);
    if (node != nullptr && known_.insert(node).second) {
        add(*node);
        introduceOperands(*node);
    }
    return node;
}

void Numbering::introduceOperands(const llvm::MDNode& root) {
    llvm::SmallVector<const llvm::MDNode*> unvisited{&root};
    while (!unvisited.empty()) {
        for (const llvm::MDOperand& operand : unvisited.pop_back_val()->operands()) {
            const llvm::MDNode* node = asNumberedNode(operand.get());
            if (node != nullptr && known_.insert(node).second) {
                add(*node);
                unvisited.push_back(node);
            }
        }
    }
}

unsigned Numbering::numberOf(llvm::AttributeSet group) {
    const auto [cached, isNew] = groups_.try_emplace(group);
    if (isNew) {
        const std::string text = group.getAsString(/*InAttrGrp=*/true);
        const auto [entry, isNewText] = groupByText_.try_emplace(text, groupByText_.size());
        if (isNewText)
            definitions_ += "attributes #" + std::to_string(entry->second) + " = { " + text + " }\n";
        cached->second = entry->second;
    }
    return cached->second;
}

std::string Numbering::translate(llvm::StringRef text, llvm::ArrayRef<llvm::AttributeSet> groups) {
    std::string result;
    result.reserve(text.size() + text.size() / 32);
    std::size_t copied = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char sigil = text[at];
        if (sigil > '#')
            continue;
        if (sigil == '"' || sigil == '\n')
            quoted = sigil == '"' && !quoted;
        if (quoted || (sigil != '!' && (sigil != '#' || groups.empty())))
            continue;

        llvm::StringRef rest = text.drop_front(at + 1);
        int slot = 0; // -1 for a group that is newer than the tracker
        if (rest.consumeInteger(10, slot))
            continue;
        result.append(text.data() + copied, at + 1 - copied);
        if (sigil == '#') {
            result += std::to_string(numberOf(groups.front()));
            groups = groups.drop_front();
        } else {
            result += std::to_string(numberBySlot_.lookup(slot));
        }
        copied = text.size() - rest.size();
    }
    return result.append(text.data() + copied, text.size() - copied);
}

std::string Numbering::print(const llvm::NamedMDNode& list) {
    for (const llvm::MDNode* node : list.operands())
        introduce(node);
    std::string text;
    llvm::raw_string_ostream out(text);
    list.print(out, *slots_);
    return translate(text);
}

llvm::DenseSet<const llvm::MDNode*> Numbering::findAltered() {
    std::vector<const llvm::MDNode*> altered;
    for (Node& entry : nodes_) {
        const Fingerprint now = fingerprint(*entry.node);
        if (std::exchange(entry.fingerprint, now) != now)
            altered.push_back(entry.node);
    }
    if (altered.empty())
        return {};
    for (const llvm::MDNode* node : altered) {
        undefined_.push_back(node);
        introduceOperands(*node);
    }

    llvm::DenseMap<const llvm::MDNode*, llvm::SmallVector<const llvm::MDNode*, 1>> users;
    for (const Node& entry : nodes_)
        if (!isSharedDebugInfo(*entry.node))
            for (const llvm::MDOperand& operand : entry.node->operands())
                if (const llvm::MDNode* used = asNumberedNode(operand.get()))
                    users[used].push_back(entry.node);

    llvm::DenseSet<const llvm::MDNode*> affected;
    while (!altered.empty()) {
        const llvm::MDNode* node = altered.back();
        altered.pop_back();
        if (affected.insert(node).second && !llvm::isa<llvm::DICompileUnit>(node))
            llvm::append_range(altered, users[node]);
    }
    return affected;
}

std::string Numbering::takeDefinitions() {
    std::string nodes;
    llvm::raw_string_ostream out(nodes);
    for (const llvm::MDNode* node : undefined_) {
        node->print(out, *slots_, module_);
        out << '\n';
    }
    undefined_.clear();
    return std::exchange(definitions_, {}) + translate(nodes);
}

} // namespace irscope::worker
