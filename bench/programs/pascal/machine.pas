{ A large case in a loop: a stack machine that counts the steps of Collatz's sequences. }
program machine(output);
type
  operation = (push, fetch, store, add, multiply, divide, remainder, less, equal, jump, jumpif, stop);
  instruction = record op: operation; operand: integer end;
var code: array [0..63] of instruction; memory: array [0..3] of integer; size: integer;

procedure emit(o: operation; n: integer);
begin
  with code[size] do begin op := o; operand := n end;
  size := size + 1
end;

procedure run;
var stack: array [0..15] of integer; top, next: integer; running: boolean;
begin
  top := 0; next := 0; running := true;
  while running do
    with code[next] do begin
      next := next + 1;
      case op of
        push: begin top := top + 1; stack[top] := operand end;
        fetch: begin top := top + 1; stack[top] := memory[operand] end;
        store: begin memory[operand] := stack[top]; top := top - 1 end;
        add: stack[top] := stack[top] + operand;
        multiply: stack[top] := stack[top] * operand;
        divide: stack[top] := stack[top] div operand;
        remainder: stack[top] := stack[top] mod operand;
        less: stack[top] := ord(stack[top] < operand);
        equal: stack[top] := ord(stack[top] = operand);
        jump: next := operand;
        jumpif: begin if stack[top] <> 0 then next := operand; top := top - 1 end;
        stop: running := false
      end
    end
end;

begin
  size := 0;
  emit(push, 0); emit(store, 0); emit(push, 0); emit(store, 2);
  { 4: the next start }
  emit(fetch, 0); emit(add, 1); emit(store, 0); emit(fetch, 0); emit(store, 1);
  { 9: one step }
  emit(fetch, 1); emit(equal, 1); emit(jumpif, 27);
  emit(fetch, 2); emit(add, 1); emit(store, 2);
  emit(fetch, 1); emit(remainder, 2); emit(jumpif, 22);
  emit(fetch, 1); emit(divide, 2); emit(store, 1); emit(jump, 9);
  { 22: an odd number }
  emit(fetch, 1); emit(multiply, 3); emit(add, 1); emit(store, 1); emit(jump, 9);
  { 27 }
  emit(fetch, 0); emit(less, 100000); emit(jumpif, 4); emit(stop, 0);
  run;
  writeln(memory[2]:1)
end.
