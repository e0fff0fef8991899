#include "passes/metadata/ModuleMetadata.h"

#include "passes/Context.h"

#include <array>

namespace irscope::passes {
namespace {

constexpr const char* kTree = "IGCMetadata";
constexpr const char* kRecords = "FuncMD";
constexpr int kEntryType = 0;
constexpr int kUserFunctionType = 2;

/// The order in which IGC writes the fields of a function's record.
constexpr auto kRecordOrder = std::to_array<llvm::StringRef>({"localOffsets",
                                                              "workGroupWalkOrder",
                                                              "threadGroupSize",
                                                              "threadGroupSizeHint",
                                                              "vecTypeHint",
                                                              "funcArgs",
                                                              "argInfoList",
                                                              "implicitArgInfoList",
                                                              "functionType",
                                                              "requiredSubGroupSize",
                                                              "rtInfo",
                                                              "resAllocMD",
                                                              "m_OpenCLArgAddressSpaces",
                                                              "m_OpenCLArgAccessQualifiers",
                                                              "m_OpenCLArgTypes",
                                                              "m_OpenCLArgBaseTypes",
                                                              "m_OpenCLArgTypeQualifiers",
                                                              "m_OpenCLArgNames",
                                                              "m_OpenCLArgScalarAsPointers",
                                                              "m_OptsToDisablePerFunc"});

struct ArgumentField {
    long long ArgumentInfo::* member;
    const char* inRecord;
    const char* inList; ///< where the id has no key, and comes first
};

constexpr auto kArgumentFields = std::to_array<ArgumentField>({
    {&ArgumentInfo::id, "argId", ""},
    {&ArgumentInfo::explicitArgument, "explicitArgNum", "explicit_arg_num"},
    {&ArgumentInfo::structOffset, "structArgOffset", "struct_arg_offset"},
    {&ArgumentInfo::floatCoordinates, "imgAccessFloatCoords", "img_access_float_coords"},
    {&ArgumentInfo::integerCoordinates, "imgAccessIntCoords", "img_access_int_coords"},
});

llvm::Metadata* int32(llvm::LLVMContext& context, long long value) {
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::getSigned(llvm::Type::getInt32Ty(context), static_cast<int>(value)));
}

long long integerOr(const Field* field, long long otherwise) {
    return field != nullptr ? field->integer().value_or(otherwise) : otherwise;
}

ArgumentInfo fromRecord(const Field& item) {
    ArgumentInfo argument;
    for (const ArgumentField& each : kArgumentFields)
        argument.*each.member = integerOr(item.find({each.inRecord}), -1);
    return argument;
}

/// All five fields come first and in order; any others stay behind them.
void toRecord(const ArgumentInfo& argument, Field& item, llvm::LLVMContext& context) {
    for (const ArgumentField& each : llvm::reverse(kArgumentFields)) {
        item.children.remove_if([&](const Field& old) { return old.name == each.inRecord; });
        item.children.emplace_front(Field{.name = each.inRecord}).set(int32(context, argument.*each.member));
    }
}

ArgumentInfo fromList(const llvm::MDNode& node) {
    ArgumentInfo argument{.id = integerAt(node, 0).value_or(-1)};
    for (const llvm::MDOperand& attribute : node.operands())
        for (const ArgumentField& each : llvm::drop_begin(kArgumentFields))
            if (keyOf(attribute) == each.inList)
                argument.*each.member = integerAt(*llvm::cast<llvm::MDNode>(attribute), 1).value_or(-1);
    return argument;
}

llvm::MDNode* toList(const ArgumentInfo& argument, llvm::LLVMContext& context) {
    llvm::SmallVector<llvm::Metadata*> operands{int32(context, argument.id)};
    for (const ArgumentField& each : llvm::drop_begin(kArgumentFields))
        if (argument.*each.member != -1)
            operands.push_back(llvm::MDNode::get(
                context, {llvm::MDString::get(context, each.inList), int32(context, argument.*each.member)}));
    return llvm::MDNode::get(context, operands);
}

/// Keys and values alternate, whatever their names say.
void tidy(Field& records, llvm::LLVMContext& context) {
    std::list<Field> read = std::exchange(records.children, {});
    for (; read.size() >= 2; read.erase(read.begin(), std::next(read.begin(), 2))) {
        if (read.front().function() == nullptr)
            continue;
        records.children.push_back(std::move(read.front()));
        for (Field& list : records.children.emplace_back(std::move(*std::next(read.begin()))).children)
            if (list.name == "argInfoList" || list.name == "implicitArgInfoList")
                for (Field& item : list.children)
                    toRecord(fromRecord(item), item, context);
    }
}

} // namespace

ModuleMetadata::ModuleMetadata(llvm::Module& module) : module_(module) {
    const llvm::NamedMDNode* tree = module.getNamedMetadata(kTree);
    if (tree == nullptr || tree->getNumOperands() == 0)
        return;
    if (std::optional<Field> root = Field::read(*tree->getOperand(0)))
        root_ = std::move(*root);
    if (root_.find({kRecords}) != nullptr)
        tidy(root_.child(kRecords), module.getContext());
}

const Field* ModuleMetadata::recordOf(const llvm::Function& function) const {
    const Field* records = root_.find({kRecords});
    if (records == nullptr || !mayBeListed(function))
        return nullptr;
    if (const auto known = keys_.find(&function);
        known == keys_.end() || known->second->function() != &function) {
        keys_.clear();
        for (auto key = records->children.begin(); key != records->children.end(); std::advance(key, 2))
            keys_.try_emplace(key->function(), key);
    }
    const auto found = keys_.find(&function);
    return found != keys_.end() ? &*std::next(found->second) : nullptr;
}

const Field* ModuleMetadata::find(const llvm::Function& function,
                                  std::initializer_list<llvm::StringRef> path) const {
    const Field* record = recordOf(function);
    return record != nullptr ? record->find(path) : nullptr;
}

Field& ModuleMetadata::field(llvm::Function& function, llvm::StringRef name) {
    if (recordOf(function) == nullptr) {
        Field& records = root_.child(kRecords);
        records.append("Map").set(&function);
        keys_[&function] = std::prev(records.children.end());
        records.append("Value");
    }
    return const_cast<Field*>(recordOf(function))->child(name, kRecordOrder);
}

CompileOptions ModuleMetadata::options() const {
    const auto number = [&](std::initializer_list<llvm::StringRef> path, int otherwise = 0) {
        return static_cast<int>(integerOr(root_.find(path), otherwise));
    };
    return {.finiteMathOnly = number({"compOpt", "FiniteMathOnly"}) != 0,
            .loadCacheDefault = number({"compOpt", "LoadCacheDefault"}, -1),
            .storeCacheDefault = number({"compOpt", "StoreCacheDefault"}, -1),
            .forcedSimdSize = number({"csInfo", "forcedSIMDSize"}),
            .bindlessImages = number({"UseBindlessImage"}) != 0,
            .tracksSamplers = number({"UseBindlessImageWithSamplerTracking"}) != 0,
            .bindlessImagesExtension = number({"extensions", "spvINTELBindlessImages"}) != 0};
}

void ModuleMetadata::forceSimdSize(int size) {
    root_.child("csInfo")
        .child("forcedSIMDSize")
        .set(llvm::ConstantInt::get(llvm::Type::getInt8Ty(module_.getContext()), size));
}

bool ModuleMetadata::isEntry(const llvm::Function& function) const {
    return !function.isDeclaration() && functions_.integer(function, "function_type") == kEntryType;
}

bool ModuleMetadata::isKernel(const llvm::Function& function) const {
    const Field* record = find(function, {});
    const Field* type = find(function, {"functionType"});
    return isEntry(function) ||
           (record != nullptr && (type == nullptr || type->string() == "KernelFunction"));
}

void ModuleMetadata::registerUserFunction(llvm::Function& function) {
    llvm::LLVMContext& context = module_.getContext();
    field(function, "functionType").set(llvm::MDString::get(context, "UserFunction"));
    functions_.add(function);
    functions_.set(function, "function_type", {int32(context, kUserFunctionType)});

    Field& accesses = field(function, "m_OpenCLArgAccessQualifiers");
    Field& types = field(function, "m_OpenCLArgBaseTypes");
    Field& names = field(function, "m_OpenCLArgNames");
    for (const llvm::Argument& argument : function.args()) {
        accesses.append().set(llvm::MDString::get(context, "none"));
        types.append().set(llvm::MDString::get(context, toText(*argument.getType())));
        names.append().set(llvm::MDString::get(context, argument.getName()));
    }
}

llvm::StringRef ModuleMetadata::baseType(const llvm::Argument& argument) const {
    const Field* types = find(*argument.getParent(), {"m_OpenCLArgBaseTypes"});
    if (types == nullptr || argument.getArgNo() >= types->children.size())
        return {};
    return std::next(types->children.begin(), argument.getArgNo())->string();
}

int ModuleMetadata::subGroupSize(const llvm::Function& function) const {
    const long long size = integerOr(find(function, {"requiredSubGroupSize"}), 0);
    return static_cast<int>(size != 0 ? size : functions_.integer(function, "sub_group_size").value_or(0));
}

void ModuleMetadata::requireSubGroupSize(llvm::Function& function, int size) {
    field(function, "requiredSubGroupSize").set(int32(module_.getContext(), size));
}

std::vector<ArgumentInfo> ModuleMetadata::implicitArguments(const llvm::Function& function) const {
    std::vector<ArgumentInfo> arguments;
    if (const Field* list = find(function, {"implicitArgInfoList"}))
        llvm::transform(list->children, std::back_inserter(arguments), fromRecord);
    const llvm::MDNode* older = functions_.fact(function, "implicit_arg_desc");
    if (arguments.empty() && older != nullptr)
        for (const llvm::MDOperand& operand : older->operands())
            if (const auto* node = llvm::dyn_cast_or_null<llvm::MDNode>(operand))
                arguments.push_back(fromList(*node));
    return arguments;
}

void ModuleMetadata::addImplicitArguments(llvm::Function& function, llvm::ArrayRef<ArgumentInfo> added) {
    std::vector<ArgumentInfo> arguments = implicitArguments(function);
    llvm::append_range(arguments, added);

    Field& list = field(function, "implicitArgInfoList");
    llvm::SmallVector<llvm::Metadata*> nodes;
    for (const ArgumentInfo& argument : arguments) {
        nodes.push_back(toList(argument, module_.getContext()));
        if (nodes.size() > list.children.size())
            toRecord(argument, list.append(), module_.getContext());
    }
    functions_.set(function, "implicit_arg_desc", nodes);
}

std::optional<long long> ModuleMetadata::inlineSamplerValue(const llvm::Function& function,
                                                            long long index) const {
    if (const Field* samplers = find(function, {"resAllocMD", "inlineSamplersMD"}))
        for (const Field& sampler : samplers->children)
            if (integerOr(sampler.find({"index"}), 0) == index)
                return integerOr(sampler.find({"m_Value"}), 0);
    return std::nullopt;
}

void ModuleMetadata::addInlineSampler(llvm::Function& function, const InlineSampler& sampler) {
    llvm::LLVMContext& context = module_.getContext();
    Field& item = field(function, "resAllocMD").child("inlineSamplersMD").append();
    const auto set = [&](std::initializer_list<llvm::StringRef> names, int value) {
        for (const llvm::StringRef name : names)
            item.child(name).set(int32(context, value));
    };
    set({"m_Value"}, sampler.value);
    set({"addressMode"}, sampler.addressMode);
    set({"index"}, sampler.index);
    set({"TCXAddressMode", "TCYAddressMode", "TCZAddressMode"}, sampler.hardwareAddressMode);
    set({"MagFilterType", "MinFilterType"}, sampler.linear ? 1 : 0);
    set({"MipFilterType", "CompareFunc"}, 0);
    set({"NormalizedCoords"}, sampler.normalized ? 8 : 0);
    for (const llvm::StringRef name : {"BorderColorR", "BorderColorG", "BorderColorB", "BorderColorA"})
        item.child(name).set(llvm::ConstantFP::get(llvm::Type::getFloatTy(context), 0.0));
}

void ModuleMetadata::serialize() {
    functions_.dropDeletedFunctions();
    keys_.clear();
    tidy(root_.child(kRecords), module_.getContext());
    llvm::NamedMDNode* tree = module_.getOrInsertNamedMetadata(kTree);
    tree->clearOperands();
    tree->addOperand(root_.write(module_.getContext()));
}

} // namespace irscope::passes
