// Gives metadata nodes and attribute groups numbers that last for the whole run.
//
// LLVM numbers `!N` and `#N` anew in each print, so texts printed at different steps would not fit together.
// Here a node keeps its number, and its definition is reported once, and again only if a pass alters it.
#pragma once

#include "core/worker/record/Fingerprint.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Attributes.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/ModuleSlotTracker.h>

#include <memory>

namespace irscope::worker {

class Numbering {
public:
    /// Turns to another module. Its nodes get numbers that no earlier module has used.
    void watch(const llvm::Module& module);

    /// Makes LLVM number unnamed globals again, after they have changed.
    void restartSlots();

    /// To print with. Text printed with it must go through `translate`.
    llvm::ModuleSlotTracker& slots() { return *slots_; }

    /// The same, for single lines of a function. It numbers the function's values as they are now.
    std::unique_ptr<llvm::ModuleSlotTracker> slotsFor(const llvm::Function& function);

    /// Numbers a node and all below it; to be called for each node before text that names it is printed.
    /// Returns nothing for metadata that is no node or is printed in line.
    const llvm::MDNode* introduce(const llvm::Metadata* metadata);

    /// Replaces LLVM's numbers with ours. `groups` are the text's attribute groups, in its order.
    std::string translate(llvm::StringRef text, llvm::ArrayRef<llvm::AttributeSet> groups = {});

    /// Introduces its nodes too.
    std::string print(const llvm::NamedMDNode& list);

    /// Defines again the nodes that were altered in place. Returns them, and the nodes that lead to them.
    llvm::DenseSet<const llvm::MDNode*> findAltered();

    /// The definitions made since the last call.
    std::string takeDefinitions();
    bool hasDefinitions() const { return !undefined_.empty() || !definitions_.empty(); }

private:
    struct Node {
        const llvm::MDNode* node;
        unsigned number;
        Fingerprint fingerprint;
    };

    void assignSlot(const Node& entry);
    void introduceOperands(const llvm::MDNode& root);
    void add(const llvm::MDNode& node);
    unsigned numberOf(llvm::AttributeSet group);

    const llvm::Module* module_ = nullptr;
    std::unique_ptr<llvm::ModuleSlotTracker> slots_;
    llvm::AbstractSlotTrackerStorage* slotStorage_ = nullptr;
    llvm::DenseMap<unsigned, unsigned> numberBySlot_;

    std::vector<Node> nodes_;
    llvm::DenseSet<const llvm::MDNode*> known_;
    unsigned nextNumber_ = 0;
    std::vector<const llvm::MDNode*> undefined_;

    llvm::StringMap<unsigned> groupByText_;
    llvm::DenseMap<llvm::AttributeSet, unsigned> groups_;
    std::string definitions_;
};

} // namespace irscope::worker
