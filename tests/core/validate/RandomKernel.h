// Seeded random programs that have no undefined behaviour, so that any two correct ways of running one agree.
#pragma once

#include <QStringList>

#include <random>

namespace irscope::test {

/// The body of a function that has `ptr %in`, `ptr %out` and `i32 %id`. Each id reads and writes a row of its
/// own.
class RandomKernel {
public:
    static constexpr int kBytesOfValue = 64;
    static constexpr int kInputs = 24;
    static constexpr int kResults = 200;

    explicit RandomKernel(unsigned seed) : random_(seed) {
        text_ = QString("entry:\n  %inRow = getelementptr [%1 x i8], ptr %in, i32 %id\n  %outRow = "
                        "getelementptr [%2 x i8], ptr %out, i32 %id\n")
                    .arg(kInputs * kBytesOfValue)
                    .arg(kResults * kBytesOfValue);
        for (int index = 0; index < kResults; ++index) {
            const Type type = pick(types());
            const QString value = type.isFloat() ? floatOperation(type) : integerOperation(type);
            // Which NaN an operation gives is open.
            const QString plain =
                type.isFloat() ? add("select " + type.of("i1") + ' ' + add("fcmp uno " + type(value, value)) +
                                     ", " + type("zeroinitializer") + ", " + type(value))
                               : value;
            values_.emplace_back(type.name(), plain);
            text_ += "  store " + type(plain) + ", ptr " +
                     add(QString("getelementptr i8, ptr %outRow, i32 %1").arg(index * kBytesOfValue)) +
                     ", align 1\n";
        }
        text_ += "  ret void\n";
    }

    const QString& text() const { return text_; }

private:
    struct Type {
        QString element;
        int bits = 0;
        int count = 1;

        bool isFloat() const { return !element.startsWith(u'i'); }
        QString of(const QString& scalar) const {
            return count == 1 ? scalar : QString("<%1 x %2>").arg(count).arg(scalar);
        }
        QString name() const { return of(element); }
        QString splat(const QString& number) const {
            return count == 1 ? number : "splat (" + element + ' ' + number + ')';
        }
        QString operator()(const QString& value) const { return name() + ' ' + value; }
        QString operator()(const QString& left, const QString& right) const {
            return name() + ' ' + left + ", " + right;
        }
    };

    static std::vector<Type> types() {
        std::vector<Type> all{{"i24", 24}, {"i96", 96}, {"i128", 128}};
        for (const int count : {1, 2, 4})
            for (const auto& [element, bits] : {std::pair("i8", 8),
                                                {"i16", 16},
                                                {"i32", 32},
                                                {"i64", 64},
                                                {"half", 16},
                                                {"float", 32},
                                                {"double", 64}})
                all.push_back({element, bits, count});
        return all;
    }

    int below(qsizetype count) { return static_cast<int>(random_() % count); }
    template <typename List>
    List::value_type pick(const List& list) {
        return list[below(std::ssize(list))];
    }
    QString pickWord(const QString& words) { return pick(words.split(u' ')); }

    Type pickType(const std::function<bool(const Type&)>& isWanted) {
        std::vector<Type> all = types();
        std::erase_if(all, std::not_fn(isWanted));
        return pick(all);
    }

    QString add(const QString& instruction) {
        const QString name = QString("%v%1").arg(++names_);
        text_ += "  " + name + " = " + instruction + u'\n';
        return name;
    }

    QString valueOf(const Type& type) {
        QStringList earlier;
        for (const auto& [name, value] : values_)
            if (name == type.name())
                earlier << value;
        if (!earlier.empty() && below(3) > 0)
            return pick(earlier);
        const QString input =
            add("load " + type.name() + ", ptr " +
                add(QString("getelementptr i8, ptr %inRow, i32 %1").arg(below(kInputs) * kBytesOfValue)) +
                ", align 1");
        // A signalling NaN would be as open as the others.
        return type.isFloat() ? add("fmul " + type(input, type.splat("0.5"))) : input;
    }

    QString call(const Type& type, const QString& intrinsic, const QStringList& arguments) {
        return add("call " + type.name() + " @llvm." + intrinsic + '(' + arguments.join(", ") + ')');
    }

    /// A loop whose number of trips differs from lane to lane, with a branch in it.
    QString loop(const Type& type, const QString& start, const QString& step) {
        const QString n = QString::number(++names_);
        const QString trips = add("and i32 " + valueOf({"i32", 32}) + ", 7");
        text_ +=
            QString("  br label %pre%1\npre%1:\n  br label %loop%1\nloop%1:\n  %i%1 = phi i32 [0, %pre%1], "
                    "[%next%1, %latch%1]\n"
                    "  %sum%1 = phi %2 [%3, %pre%1], [%new%1, %latch%1]\n  %odd%1 = trunc i32 %i%1 to i1\n"
                    "  br i1 %odd%1, label %side%1, label %latch%1\nside%1:\n  %times%1 = mul %2 %sum%1, "
                    "%4\n  br label %latch%1\n"
                    "latch%1:\n  %either%1 = phi %2 [%sum%1, %loop%1], [%times%1, %side%1]\n  %new%1 = add "
                    "%2 %either%1, %4\n"
                    "  %next%1 = add i32 %i%1, 1\n  %more%1 = icmp ult i32 %i%1, %5\n  br i1 %more%1, label "
                    "%loop%1, label %done%1\ndone%1:\n")
                .arg(n, type.name(), start, step, trips);
        return "%new" + n;
    }

    QString rearranged(const Type& type, const QString& left, const QString& right) {
        if (type.count == 1)
            return add("freeze " + type(left));
        const QString index =
            "i32 " + add(QString("and i32 %1, %2").arg(valueOf({"i32", 32})).arg(type.count - 1));
        QStringList mask;
        for (int element = 0; element < type.count; ++element)
            mask << QString("i32 %1").arg(below(2 * type.count));
        const QString shuffled = add("shufflevector " + type(left) + ", " + type(right) + ", " +
                                     type.of("i32") + " <" + mask.join(", ") + '>');
        return add("insertelement " + type(shuffled) + ", " + type.element + ' ' +
                   add("extractelement " + type(left) + ", " + index) + ", " + index);
    }

    QString integerOperation(const Type& type) {
        const QString a = valueOf(type);
        const QString b = valueOf(type);
        const Type other =
            pickType([&](const Type& each) { return each.count == type.count && !each.isFloat(); });
        const Type floats =
            pickType([&](const Type& each) { return each.count == type.count && each.isFloat(); });
        switch (below(type.bits > 64 ? 6 : 14)) {
        case 0: return add(pickWord("add sub mul and or xor") + ' ' + type(a, b));
        case 1:
            return add(pickWord("shl lshr ashr") + ' ' +
                       type(a, add("urem " + type(b, type.splat(QString::number(type.bits))))));
        case 2:
            return add(pickWord("udiv sdiv urem srem") + ' ' +
                       type(a, add("or " + type(add("lshr " + type(b, type.splat("3"))), type.splat("1")))));
        case 3:
            return add("select " + type.of("i1") + ' ' +
                       add("icmp " + pickWord("eq ne ult ule ugt uge slt sle sgt sge") + ' ' + type(a, b)) +
                       ", " + type(a) + ", " + type(valueOf(type)));
        case 4:
            return other.bits == type.bits ? a
                                           : add((other.bits > type.bits ? "trunc" : pickWord("zext sext")) +
                                                 ' ' + other(valueOf(other)) + " to " + type.name());
        case 5: return loop(type, a, b);
        case 6:
            return call(type, pickWord("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"),
                        {type(a), type(b)});
        case 7: return call(type, pickWord("abs ctlz cttz"), {type(a), "i1 false"});
        case 8:
            return call(type, pickWord(type.bits % 16 == 0 ? "ctpop bitreverse bswap" : "ctpop bitreverse"),
                        {type(a)});
        case 9: return call(type, pickWord("fshl fshr"), {type(a), type(b), type(valueOf(type))});
        case 10: return call(type, pickWord("fptosi.sat fptoui.sat"), {floats(valueOf(floats))});
        case 11: {
            const QString pair = '{' + type.name() + ", " + type.of("i1") + '}';
            const QString both = add("call " + pair + " @llvm." + pickWord("sadd uadd ssub usub smul umul") +
                                     ".with.overflow(" + type(a) + ", " + type(b) + ')');
            return add("select " + type.of("i1") + ' ' + add("extractvalue " + pair + ' ' + both + ", 1") +
                       ", " + type(b) + ", " + type(add("extractvalue " + pair + ' ' + both + ", 0")));
        }
        case 12: {
            const Type whole{QString("i%1").arg(type.bits * type.count), type.bits * type.count};
            return add("bitcast " +
                       whole(add("lshr " + whole(add("bitcast " + type(a) + " to " + whole.name()), "5"))) +
                       " to " + type.name());
        }
        default: return rearranged(type, a, b);
        }
    }

    QString floatOperation(const Type& type) {
        const QString a = valueOf(type);
        const QString b = valueOf(type);
        const Type other =
            pickType([&](const Type& each) { return each.count == type.count && each.bits <= 64; });
        switch (below(7)) {
        case 0:
        case 1: return add(pickWord("fadd fsub fmul fdiv frem") + ' ' + type(a, b));
        case 2: return call(type, pickWord("sqrt fabs floor ceil trunc rint round"), {type(a)});
        case 3: return call(type, pickWord("minimum maximum"), {type(a), type(add("fneg " + type(b)))});
        case 4:
            return add("select " + type.of("i1") + ' ' +
                       add("fcmp " + pickWord("oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno") +
                           ' ' + type(a, b)) +
                       ", " + type(a) + ", " + type(b));
        case 5:
            return other.element == type.element ? a
                                                 : add((!other.isFloat()         ? pickWord("sitofp uitofp")
                                                        : other.bits > type.bits ? "fptrunc"
                                                                                 : "fpext") +
                                                       ' ' + other(valueOf(other)) + " to " + type.name());
        default: return rearranged(type, a, b);
        }
    }

    std::mt19937 random_;
    QString text_;
    int names_ = 0;
    std::vector<std::pair<QString, QString>> values_; ///< each after its type
};

} // namespace irscope::test
