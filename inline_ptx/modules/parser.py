"""The directives that stand outside function bodies."""

from dataclasses import dataclass, field

from ..syntax import limits
from ..syntax.faults import PtxError, did_you_mean
from ..syntax.lexer import END, is_directive, is_number
from ..syntax.parser import LINKAGES, SPACES, Parser
from ..syntax.tree import Declaration, Instruction, Item, Name, Operand, Vector
from .older_versions import Version, has_defaults, spelled_out

_TUNING = (
    ".maxnreg",
    ".minnctapersm",
    ".maxnctapersm",
    ".noreturn",
    ".abi_preserve",
    ".abi_preserve_control",
)
_CLUSTERS = (".reqnctapercluster", ".explicitcluster", ".maxclusterrank", ".blocksareclusters")
_DIRECTIVES = (".version", ".target", ".address_size", ".entry", ".func", ".alias", ".section", ".file")


@dataclass(slots=True)
class Function(Item):
    name: str
    is_kernel: bool
    linkage: list[str]
    results: list[Declaration] = field(default_factory=list)
    parameters: list[Declaration] = field(default_factory=list)
    most_threads: list[int] = field(default_factory=list)
    uses_clusters: bool = False
    body: list[Item] | None = None


@dataclass(slots=True)
class Alias(Item):
    name: str
    target: str


@dataclass(slots=True)
class Prototype(Item):
    """`name: .callprototype ...` or `name: .calltargets ...`, which an indirect call names."""

    name: str


class ModuleParser(Parser):
    capability = 0  # of `.target`
    version: Version = (9, 0)

    # module := '.version' NUMBER (directive | function | declarations ';')*
    def module(self) -> list[Item]:
        items: list[Item] = []
        if self.token != ".version":
            self.faults.append(self.unexpected("'.version'").fault)
            return items
        while self.token != END:
            start = self.position
            try:
                items += self._outer_item()
            except PtxError as error:
                self.recover(error, start)
        return items

    def _outer_item(self) -> list[Item]:
        at, start = self.at, self.position
        if self.accept(".version"):
            major, _, minor = self.take().partition(".")
            if not all(part.isdecimal() and len(part) < 6 for part in (major, minor)):
                raise PtxError("expected a version number", at)
            self.version = int(major), int(minor)
        elif self.accept(".target"):
            self._target()
        elif self.accept(".address_size"):
            if self.natural() != 64:
                raise PtxError("only 64-bit addresses are supported", at)
        elif self.accept(".section"):
            while self.take() not in ("}", END):
                continue
        elif self.accept(".alias"):
            name = self.identifier()
            self.expect(",")
            alias = Alias(at, name, self.identifier())
            self.expect(";")
            return [alias]
        else:
            linkage = []
            while self.token in LINKAGES:
                linkage.append(self.take()[1:])
            if self.token in (".entry", ".func"):
                return [self._function(linkage)]
            if self.token not in (*SPACES, ".pragma", ".file"):
                raise PtxError(
                    f"expected a directive, not '{self.token[:40]}'",
                    self.at,
                    did_you_mean(self.token, _DIRECTIVES),
                )
            self.position = start
            return self.directive()
        return []

    # target := NAME (',' NAME)*
    def _target(self) -> None:
        while True:
            family, _, number = self.identifier().partition("_")
            if family in ("sm", "compute") and number.rstrip("af").isdecimal() and len(number) < 6:
                self.capability = int(number.rstrip("af"))
            if not self.accept(","):
                return

    # function := LINKAGE* ('.entry' | '.func' parameters?) NAME parameters? tuning* (';' | '{' body '}')
    def _function(self, linkage: list[str]) -> Function:
        is_kernel = self.take() == ".entry"
        if self.accept(".attribute"):
            raise PtxError("function attributes are not supported", self.at)
        results = [] if is_kernel else self._parameters()
        function = Function(self.at, self.identifier(), is_kernel, linkage, results, self._parameters())
        while is_directive(self.token):
            self._tuning(function)
        if self.token == "{":
            function.body = self.body(braced=True)
        else:
            self.expect(";")
        return function

    def _parameters(self) -> list[Declaration]:
        parameters: list[Declaration] = []
        if self.accept("("):
            while self.token != ")" and (not parameters or self.accept(",")):
                parameters += self.declarations(single=True)
            self.expect(")")
        return parameters

    def _tuning(self, function: Function) -> None:
        at, word = self.at, self.token
        if word == ".pragma":
            self.directive()
            return
        if word not in (".maxntid", ".reqntid", *_TUNING, *_CLUSTERS):
            raise PtxError(f"unknown directive '{word}'", at, did_you_mean(word, _TUNING))
        self.take()
        numbers: list[int] = []
        while is_number(self.token) or (numbers and self.accept(",")):
            numbers.append(self.natural())
        function.uses_clusters |= word in _CLUSTERS and any(number > 1 for number in numbers)
        if word in (".maxntid", ".reqntid"):
            function.most_threads = numbers

    def instruction(self) -> Instruction:
        instruction = super().instruction()
        if has_defaults(self.version, self.capability):
            instruction.mnemonic = spelled_out(instruction.mnemonic, self.version, self.capability)
        return instruction

    def labelled(self, name: str, at: int) -> list[Item]:
        if self.token not in (".callprototype", ".calltargets"):
            return super().labelled(name, at)
        while self.token not in (";", END):
            self.take()
        self.expect(";")
        return [Prototype(at, name)]

    # initializer := '{' initializer (',' initializer)* '}' | 'generic' '(' NAME ')' ('+' constant)? | operand
    def initializer(self, depth: int = 0) -> Operand:
        at = self.at
        if self.accept("{"):
            if depth >= limits.EXPRESSION_DEPTH:
                raise PtxError(
                    f"an initial value is nested deeper than the limit of {limits.EXPRESSION_DEPTH}", at
                )
            items = [self.initializer(depth + 1)]
            while self.accept(","):
                items.append(self.initializer(depth + 1))
            self.expect("}")
            return Vector(at, items)
        if self.token != "generic" or self.tokens[self.position + 1] != "(":
            return self.operand()
        self.position += 2
        name = Name(self.at, self.identifier(), prefix="generic")
        self.expect(")")
        name.offset = self.constant() if self.accept("+") else None
        return name
