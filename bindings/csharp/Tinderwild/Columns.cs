#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tinderwild
{
    public readonly unsafe partial struct BlackboardMethods
    {
        /// <summary>Writes one key for many agents. T is bool, int, float, double, Double3, ulong or Text256.</summary>
        public Result WriteColumn<T>(string key, ReadOnlySpan<AgentId> agents, ReadOnlySpan<T> values) where T : unmanaged
        {
            Library.CheckLength(values.Length, (ulong)agents.Length, nameof(values));
            using var text = new Utf8(key, stackalloc byte[Utf8.StackSize]);
            fixed (AgentId* ids = &MemoryMarshal.GetReference(agents))
            fixed (T* column = &MemoryMarshal.GetReference(values))
            {
                return world.ThrowIfFailed(Native.tw_blackboard_write_column(
                    world.Address, text.Address, FormatOf(typeof(T)), (ulong*)ids, (uint)agents.Length,
                    values.IsEmpty ? null : column, 0));
            }
        }

        /// <summary>Reads one key for many agents. A missing entry reads as zeros, and gives Result.Partial.</summary>
        public Result ReadColumn<T>(string key, ReadOnlySpan<AgentId> agents, Span<T> values) where T : unmanaged
        {
            Library.CheckLength(values.Length, (ulong)agents.Length, nameof(values));
            using var text = new Utf8(key, stackalloc byte[Utf8.StackSize]);
            fixed (AgentId* ids = &MemoryMarshal.GetReference(agents))
            fixed (T* column = &MemoryMarshal.GetReference(values))
            {
                return world.ThrowIfFailed(Native.tw_blackboard_read_column(
                    world.Address, text.Address, FormatOf(typeof(T)), (ulong*)ids, (uint)agents.Length,
                    values.IsEmpty ? null : column, 0));
            }
        }

        private static uint FormatOf(Type type) => type switch
        {
            _ when type == typeof(bool) => Tw.ColumnBool,
            _ when type == typeof(int) => Tw.ColumnInt32,
            _ when type == typeof(float) => Tw.ColumnFloat,
            _ when type == typeof(double) => Tw.ColumnDouble,
            _ when type == typeof(Double3) => Tw.ColumnVector,
            _ when type == typeof(ulong) || type == typeof(AgentId) => Tw.ColumnId,
            _ when type == typeof(Text256) => Tw.ColumnText,
            _ => throw new ArgumentException($"A column cannot hold {type.Name}.", nameof(type)),
        };
    }
}
