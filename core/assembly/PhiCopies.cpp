#include "core/assembly/PhiCopies.h"

#include "core/support/Text.h"

#include <bit>
#include <ranges>
#include <set>

namespace irscope {
namespace {

using Name = std::string_view;
using IrInstruction = EmittedCode::IrInstruction;

/// The moves into one variable.
struct Copy {
    Name source;
    std::vector<int> ids;
};

/// The end of a block.
struct Tail {
    Name block;
    std::map<Name, Copy> copies;           ///< by destination
    const IrInstruction* before = nullptr; ///< what the first move seems to belong to
};

bool isSameConstant(Name immediate, Name constant) {
    const std::uint64_t bits = toQString(immediate).toULongLong(nullptr, 0);
    if (!immediate.starts_with("0x") || constant.starts_with('%'))
        return false;
    bool isNumber = false;
    if (const qlonglong integer = toQString(constant).toLongLong(&isNumber); isNumber)
        return static_cast<std::uint32_t>(static_cast<std::uint64_t>(integer) ^ bits) == 0;
    if (const double real = toQString(constant).toDouble(&isNumber); isNumber)
        return bits == std::bit_cast<std::uint64_t>(real) ||
               bits == std::bit_cast<std::uint32_t>(static_cast<float>(real));
    return bits == 0 && (constant == "zeroinitializer" || constant == "null" || constant == "false");
}

class Matcher {
public:
    explicit Matcher(const EmittedCode& code) : code_(code) {
        for (const IrInstruction& instruction : code.ir) {
            definitions_[instruction.result] = &instruction;
            for (const Name operand : instruction.operands)
                users_.emplace(operand, &instruction);
            for (const auto& [block, value] : instruction.incoming)
                phisAfter_[block].push_back(&instruction);
            if (instruction.opcode == "br" && instruction.firstId >= 0)
                tails_.push_back(tailBefore(instruction));
        }
        for (const auto& [id, instruction] : code.visa) {
            const IrInstruction* maker = code.markedFor(id);
            if (maker == nullptr || origins_.contains(id))
                continue;
            variables_[maker->result] = instruction.destination;
            reads_[maker].insert(instruction.sources.begin(), instruction.sources.end());
        }
    }

    std::map<int, int> run() {
        for (const Tail& tail : tails_)
            if (const auto first =
                    tail.before != nullptr ? code_.visa.find(tail.before->firstId) : code_.visa.end();
                first != code_.visa.end())
                variables_.try_emplace(tail.before->result, first->second.destination);
        // Each match tells a phi's variable, which may tell the phis that it flows into.
        for (bool hasMatched = true; std::exchange(hasMatched, false);)
            for (Tail& tail : tails_)
                hasMatched |= match(tail);
        for (const Tail& tail : tails_)
            leaveRestToInstructionBefore(tail);
        return std::move(origins_);
    }

private:
    Tail tailBefore(const IrInstruction& branch) {
        std::vector<int> ids;
        for (auto next = code_.visa.lower_bound(branch.firstId); next != code_.visa.begin();) {
            const auto& [id, instruction] = *--next;
            const IrInstruction* maker = code_.markedFor(id);
            if ((instruction.opcode != "mov" && instruction.opcode != "setp") ||
                instruction.sources.empty() || (maker != nullptr && maker->block != branch.block))
                break;
            ids.push_back(id);
            if (instruction.followsLabel || (maker != nullptr && maker->firstId == id))
                break;
        }
        Tail tail{.block = branch.block, .before = ids.empty() ? nullptr : code_.markedFor(ids.back())};
        for (const int id : ids | std::views::reverse) {
            const EmittedCode::VisaInstruction& move = code_.visa.at(id);
            Copy& copy =
                tail.copies.try_emplace(move.destination, Copy{.source = move.sources.front()}).first->second;
            copy.ids.push_back(id);
            origins_[id] = -1;
        }
        return tail;
    }

    /// An instruction that made no code, such as a cast, shares the variable of its operand.
    Name variableOf(Name value) const {
        for (int depth = 0; depth < kMaxAliases && !variables_.contains(value); ++depth) {
            const auto definition = definitions_.find(value);
            if (definition == definitions_.end() || definition->second->operands.empty() ||
                !definition->second->incoming.empty())
                return {};
            value = definition->second->operands.front();
        }
        return variables_.contains(value) ? variables_.at(value) : Name();
    }

    bool isReadByUserOf(Name value, Name variable, int depth = 0) const {
        const auto [first, last] = users_.equal_range(value);
        return std::any_of(first, last, [&](const auto& entry) {
            const IrInstruction* user = entry.second;
            if (reads_.contains(user))
                return reads_.at(user).contains(variable);
            return user->incoming.empty() && depth < kMaxAliases &&
                   isReadByUserOf(user->result, variable, depth + 1);
        });
    }

    int evidenceFor(const IrInstruction& phi, const Tail& tail, Name destination) const {
        if (const auto known = variables_.find(phi.result); known != variables_.end())
            return known->second == destination ? 4 : 0;
        const Name value = phi.incoming.at(tail.block);
        const Name source = tail.copies.at(destination).source;
        const bool readsValue =
            value.starts_with('%') ? variableOf(value.substr(1)) == source : isSameConstant(source, value);
        return (readsValue ? 2 : 0) + (isReadByUserOf(phi.result, destination) ? 1 : 0);
    }

    /// Pairs a copy with a phi where each has more evidence for the other than for any third.
    bool match(Tail& tail) {
        struct Best {
            int evidence = 0;
            int count = 0;
            void add(int more) {
                *this = more > evidence ? Best{more, 1} : Best{evidence, count + (more == evidence ? 1 : 0)};
            }
            bool isOnly(int own) const { return own == evidence && count == 1; }
        };
        std::map<Name, Best> ofCopy;
        std::map<const IrInstruction*, Best> ofPhi;
        std::vector<std::tuple<Name, const IrInstruction*, int>> pairs;
        for (const Name destination : tail.copies | std::views::keys)
            for (const IrInstruction* phi : phisAfter_[tail.block])
                if (const int evidence = evidenceFor(*phi, tail, destination); evidence > 0) {
                    pairs.emplace_back(destination, phi, evidence);
                    ofCopy[destination].add(evidence);
                    ofPhi[phi].add(evidence);
                }
        const std::size_t unmatched = tail.copies.size();
        for (const auto& [destination, phi, evidence] : pairs) {
            if (!ofCopy[destination].isOnly(evidence) || !ofPhi[phi].isOnly(evidence))
                continue;
            variables_[phi->result] = destination;
            for (const int id : tail.copies.at(destination).ids)
                origins_[id] = phi->line;
            tail.copies.erase(destination);
        }
        return tail.copies.size() < unmatched;
    }

    /// Its own moves write or read its result. Others, such as those that load constants, have no origin.
    void leaveRestToInstructionBefore(const Tail& tail) {
        if (tail.before == nullptr || !variables_.contains(tail.before->result))
            return;
        const Name own = variables_.at(tail.before->result);
        for (const auto& [destination, copy] : tail.copies)
            for (const int id : copy.ids)
                origins_[id] = destination == own || copy.source == own ? tail.before->line : -1;
    }

    static constexpr int kMaxAliases = 4;

    const EmittedCode& code_;
    std::map<Name, const IrInstruction*> definitions_;
    std::multimap<Name, const IrInstruction*> users_;
    std::map<Name, std::vector<const IrInstruction*>> phisAfter_;
    std::map<const IrInstruction*, std::set<Name>> reads_;
    std::map<Name, Name> variables_; ///< by the IR's value
    std::vector<Tail> tails_;
    std::map<int, int> origins_;
};

} // namespace

std::map<int, int> originsOfMovesBeforeBranches(const EmittedCode& code) {
    return Matcher(code).run();
}

} // namespace irscope
