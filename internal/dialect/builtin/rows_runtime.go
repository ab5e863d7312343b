package builtin

import (
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// runtimeRows are the builtins for copies, events, address spaces, clocks, pipes and device-side enqueue.
func runtimeRows() []row {
	const group, fenceShift = spvbin.ScopeWorkgroup, 8
	rows := []row{
		{name: "prefetch", sig: "void(*const T,size)", on: numbers, op: spvop.CL(spvbin.CLPrefetch)},
		scoped(group, "async_work_group_strided_copy",
			"event(*T,*const T,size,size,event)", numbers, spvbin.OpGroupAsyncCopy).with(spelledUnsigned),
		{name: "async_work_group_copy", sig: "event(*T,*const T,size,event)", on: numbers, traits: alias,
			lower: func(c *lowering) *ir.Value {
				return c.finish(spvop.Core(spvbin.OpGroupAsyncCopy), c.Int32(int(group)), c.args[0], c.args[1],
					c.args[2],
					c.Number(c.args[2].Type, 1), c.args[3])
			}},
		scoped(group, "wait_group_events", "void(int,*event)", 0, spvbin.OpGroupWaitEvents),
		{
			name: "get_fence", sig: "uint(*const void)", op: spvop.Core(spvbin.OpGenericPtrMemSemantics),
			lower: func(c *lowering) *ir.Value { return c.Binary(ir.LShr, c.byOperands(), c.Int32(fenceShift)) },
			raise: func(x *raising) *ir.Value { return x.then(x.byOperands(), ir.Shl, fenceShift) },
		},
		{name: "retain_event", sig: "void(clk_event)", op: spvop.Core(spvbin.OpRetainEvent)},
		{name: "release_event", sig: "void(clk_event)", op: spvop.Core(spvbin.OpReleaseEvent)},
		{name: "create_user_event", sig: "clk_event()", op: spvop.Core(spvbin.OpCreateUserEvent)},
		{name: "is_valid_event", sig: "bool(clk_event)", op: spvop.Core(spvbin.OpIsValidEvent)},
		{name: "set_user_event_status", sig: "void(clk_event,int)", op: spvop.Core(spvbin.OpSetUserEventStatus)},
		{name: "capture_event_profiling_info", sig: "void(clk_event,int,*void)",
			op: spvop.Core(spvbin.OpCaptureEventProfilingInfo)},
		{name: "get_default_queue", sig: "queue()", op: spvop.Core(spvbin.OpGetDefaultQueue)},
		{name: "enqueue_marker", sig: "int(queue,uint,*const clk_event,*clk_event)",
			op: spvop.Core(spvbin.OpEnqueueMarker)},
	}
	for _, to := range [...]struct {
		name  string
		class spvbin.StorageClass
	}{{"global", spvbin.StorageClassCrossWorkgroup}, {"local", spvbin.StorageClassWorkgroup},
		{"private", spvbin.StorageClassFunction}} {
		cast := row{
			name: "__to_" + to.name, sig: "*void(*void)", op: spvop.Core(spvbin.OpGenericCastToPtrExplicit),
			traits:   unmangled,
			operands: []operand{arg(0), literal(to.class)},
		}
		rows = append(rows, cast, row{name: "to_" + to.name, sig: cast.sig, op: cast.op, operands: cast.operands,
			traits: alias})
	}
	for scope, name := range [...]string{spvbin.ScopeDevice: "device", spvbin.ScopeWorkgroup: "work_group",
		spvbin.ScopeSubgroup: "sub_group"} {
		if name != "" {
			rows = append(rows,
				scoped(spvbin.Scope(scope), "clock_read_"+name, "ulong()", 0, spvbin.OpReadClockKHR),
				scoped(spvbin.Scope(scope), "clock_read_hilo_"+name, "uint2()", 0, spvbin.OpReadClockKHR))
		}
	}
	return enqueueRows(pipeRows(rows))
}

// pipeRows has the functions that clang calls for pipes. Each ends in the size and the alignment of a packet.
func pipeRows(rows []row) []row {
	add := func(name, sig string, opcode spvbin.Op) {
		rows = append(rows, row{name: name, sig: sig + ",uint,uint)", op: spvop.Core(opcode), traits: unmangled})
	}
	for _, way := range [...]struct {
		verb, access                                                      string
		move, blocking, reserved, reserve, commit, groupTake, groupCommit spvbin.Op
	}{
		{
			"read", "ro", spvbin.OpReadPipe, spvbin.OpReadPipeBlockingINTEL, spvbin.OpReservedReadPipe,
			spvbin.OpReserveReadPipePackets,
			spvbin.OpCommitReadPipe, spvbin.OpGroupReserveReadPipePackets, spvbin.OpGroupCommitReadPipe,
		},
		{
			"write", "wo", spvbin.OpWritePipe, spvbin.OpWritePipeBlockingINTEL, spvbin.OpReservedWritePipe,
			spvbin.OpReserveWritePipePackets,
			spvbin.OpCommitWritePipe, spvbin.OpGroupReserveWritePipePackets, spvbin.OpGroupCommitWritePipe,
		},
	} {
		name, pipe := way.verb+"_pipe", "(pipe_"+way.access
		add("__"+name+"_2", "int"+pipe+",*generic void", way.move)
		add("__"+name+"_2_bl", "void"+pipe+",*generic void", way.blocking)
		add("__"+name+"_4", "int"+pipe+",reserve_id,uint,*generic void", way.reserved)
		add("__reserve_"+name, "reserve_id"+pipe+",uint", way.reserve)
		add("__commit_"+name, "void"+pipe+",reserve_id", way.commit)
		add("__get_pipe_num_packets_"+way.access, "uint"+pipe, spvbin.OpGetNumPipePackets)
		add("__get_pipe_max_packets_"+way.access, "uint"+pipe, spvbin.OpGetMaxPipePackets)
		for i, prefix := range [...]string{"__work_group_", "__sub_group_"} {
			scope := spvbin.ScopeWorkgroup + spvbin.Scope(i)
			rows = append(rows,
				scoped(scope, prefix+"reserve_"+name, "reserve_id"+pipe+",uint,uint,uint)", 0,
					way.groupTake).with(unmangled),
				scoped(scope, prefix+"commit_"+name, "void"+pipe+",reserve_id,uint,uint)", 0,
					way.groupCommit).with(unmangled))
		}
	}
	return append(rows, row{name: "is_valid_reserve_id", sig: "bool(reserve_id)",
		op: spvop.Core(spvbin.OpIsValidReserveId)})
}
