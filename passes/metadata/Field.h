// A node of the `!IGCMetadata` tree, held outside the module. Fields that no pass knows are kept as they are.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/TrackingMDRef.h>

#include <list>
#include <optional>

namespace irscope::passes {

/// `!{!"name", payload...}`. The payload is one value, or the fields of a record, or the items of a
/// collection.
struct Field {
    std::string name;
    std::vector<llvm::TrackingMDRef> values; ///< one turns null when its function or global is deleted
    std::list<Field> children;

    /// Nothing if the node has no name.
    static std::optional<Field> read(const llvm::MDNode& node);

    /// The items of collections are numbered anew.
    llvm::MDNode* write(llvm::LLVMContext& context) const;

    /// Follows a path of names. Null if one of them is missing.
    const Field* find(std::initializer_list<llvm::StringRef> path) const;

    /// Adds the field if it is missing: in front of those that follow it in `order`, else last.
    Field& child(llvm::StringRef childName, llvm::ArrayRef<llvm::StringRef> order = {});

    /// Adds an item. `kind` is "Vec", "Map" or "Value".
    Field& append(llvm::StringRef kind = "Vec");

    std::optional<long long> integer() const;
    llvm::StringRef string() const;
    const llvm::Function* function() const;

    void set(llvm::Metadata* value);
    void set(llvm::Constant* value) { set(llvm::ConstantAsMetadata::get(value)); }
};

} // namespace irscope::passes
