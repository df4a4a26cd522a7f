#include <algorithm>

#include "frontend/pascal/meaning/environment.hpp"

namespace tessera::pascal {
namespace {

class TypeReader {
 public:
  explicit TypeReader(Environment& environment) : environment_(environment), types_(environment.types) {}

  /// `name` goes to a type that is new.
  const Type* read(const Node& node, std::string_view name = {}) {
    if (node.is(Kind::name)) return type_named(environment_, node);
    Type* const type = node.is(Kind::packed) ? make(node[0], true) : make(node, false);
    type->name = name;
    return type;
  }

  /// A pointer may name a type that is defined after it.
  void resolve_pointers() {
    for (const auto& [pointer, name] : pointers_) pointer->element = type_named(environment_, *name);
  }

 private:
  Type* make(const Node& node, bool is_packed) {
    Type* const type = make_unpacked(node, is_packed);
    type->is_packed = is_packed;
    return type;
  }

  Type* make_unpacked(const Node& node, bool is_packed) {
    switch (node.kind) {
      case Kind::enumeration: return enumeration(node);
      case Kind::range: return subrange(node);
      case Kind::pointer: return pointers_.emplace_back(types_.pointer_to(nullptr), &node[0]).first;
      case Kind::array: return array(node, is_packed);
      case Kind::record: return record(node);
      case Kind::set_type: return set(node);
      case Kind::file: return file(node);
      case Kind::designator: return sized_string(node);
      default: fail(node, "expected a type");
    }
  }

  const Type* ordinal(const Node& node) {
    const Type* const type = read(node);
    if (!type->is(Type::ordinal)) fail(node, "expected an ordinal type, not {}", type->description());
    return type;
  }

  static void check_size(const Node& node, std::uint64_t size) {
    if (size >= size_limit) fail(node, "this type would take 1 GB or more");
  }

  Type* enumeration(const Node& node) {
    Type* const type = types_.ordinal_of(nullptr, {0, node.size - 1});
    for (const Node& name : node.children())
      environment_.scopes.declare(name,
                                  &environment_.constants.emplace_back(Constant{type, &name - node.first}));
    return type;
  }

  Type* subrange(const Node& node) {
    const Constant low = constant_of(environment_, node[0]);
    const Constant high = constant_of(environment_, node[1]);
    if (!low.type->is(Type::ordinal) || low.type->host != high.type->host)
      fail(node, "the bounds of a subrange must be of one ordinal type");
    if (low.ordinal > high.ordinal) fail(node, "this subrange ends before it starts");
    return types_.ordinal_of(low.type->host, {low.ordinal, high.ordinal});
  }

  Type* array(const Node& node, bool is_packed) {
    std::vector<const Type*> indexes;
    for (const Node& index : node.all_but_last()) indexes.push_back(ordinal(index));
    const Type* const element = read(node.last());
    Type* type = nullptr;
    for (auto index = indexes.rbegin(); index != indexes.rend(); ++index) {
      type = types_.array_of(*index, type == nullptr ? element : type, is_packed);
      check_size(node, type->size);
    }
    return type;
  }

  Type* set(const Node& node) {
    const Type* const element = ordinal(node[0]);
    if (!byte_range.contains(element->range)) fail(node[0], "the members of a set must lie in 0..255");
    return types_.set_of(element, element->range);
  }

  Type* file(const Node& node) {
    const Type* const element = read(node[0]);
    if (element->has_files) fail(node[0], "a file cannot hold files");
    return types_.file_of(element);
  }

  Type* sized_string(const Node& node) {
    if (node.size != 2 || !node[1].is(Kind::subscripts) || node[1].size != 1 ||
        type_named(environment_, node[0]) != types_.string) {
      fail(node, "expected a type");
    }
    const std::int64_t capacity = cases_of(environment_, node[1][0], types_.integer).low;
    if (!Range{1, byte_range.high}.contains(capacity)) fail(node[1][0], "a string holds 1 to 255 characters");
    return types_.string_of(capacity);
  }

  Type* record(const Node& node) {
    Type* const type = types_.add({Type::record});
    type->variant_part = add_fields(*type, node, 0);
    type->size = align_up(type->size, type->alignment);
    return type;
  }

  const VariantPart* add_fields(Type& record, const Node& list, std::uint64_t offset) {
    for (const Node& part : list.children()) {
      if (part.is(Kind::variant_part)) return add_variants(record, part, offset);
      const Type* const type = read(part.last());
      for (const Node& name : part.all_but_last()) add_field(record, name, {type, offset}, offset);
    }
    return nullptr;
  }

  static void add_field(Type& record, const Node& name, Field field, std::uint64_t& end) {
    field.offset = align_up(field.offset, field.type->alignment);
    if (!record.fields.try_emplace(name.token->name, field).second)
      fail(name, "this record already has a field '{}'", name.text());
    end = field.offset + field.type->size;
    check_size(name, end);
    record.size = std::max(record.size, end);
    record.alignment = std::max(record.alignment, field.type->alignment);
    record.has_files |= field.type->has_files;
    record.needs_clearing |= field.type->needs_clearing;
  }

  const VariantPart* add_variants(Type& record, const Node& node, std::uint64_t offset) {
    const bool has_tag = node[1].is(Kind::name);
    VariantPart* const part = types_.add_variant_part(ordinal(node[has_tag ? 1 : 0]));
    if (has_tag) add_field(record, node[0], {part->tag, offset, true}, offset);
    std::map<std::int64_t, std::int64_t> taken;
    std::int64_t count = 0;
    for (const Node& variant : node.children().subspan(has_tag ? 2 : 1)) {
      const VariantPart* const inner = add_fields(record, variant[1], offset);
      for (const Node& choice : variant[0].children()) {
        const Range cases = cases_of(environment_, choice, part->tag);
        if (!part->tag->range.contains(cases)) fail(choice, "the tag cannot have this value");
        take_cases(taken, cases, choice);
        part->variants.push_back({cases, inner});
        count += cases.count();
      }
    }
    if (count < part->tag->range.count())
      environment_.require_extensions(node, "variant parts that leave out values of their tag");
    return part;
  }

  Environment& environment_;
  Types& types_;
  std::vector<std::pair<Type*, const Node*>> pointers_;
};

}  // namespace

const Type* type_named(Environment& environment, const Node& name) {
  const Entity entity = environment.scopes.find(name);
  if (const auto* type = std::get_if<const Type*>(&entity)) return *type;
  fail(name, "'{}' is not a type", name.text());
}

const Type* type_of(Environment& environment, const Node& node) {
  TypeReader reader(environment);
  const Type* const type = reader.read(node);
  reader.resolve_pointers();
  return type;
}

void define_types(Environment& environment, const Node& section) {
  TypeReader reader(environment);
  for (const Node& definition : section.children())
    environment.scopes.declare(definition[0], reader.read(definition[1], definition.text()));
  reader.resolve_pointers();
}

}  // namespace tessera::pascal
