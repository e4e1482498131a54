#nullable enable
using System;

namespace Tinderwild
{
    /// <summary>A call that the library refused. It changed nothing.</summary>
    public sealed class TinderwildException : Exception
    {
        internal TinderwildException(Result result, string? message)
            : base(string.IsNullOrEmpty(message) ? Library.ResultName(result) : message)
        {
            Result = result;
        }

        /// <summary>The kind of failure.</summary>
        public Result Result { get; }
    }

    /// <summary>The functions that belong to no object.</summary>
    public static partial class Library
    {
        internal static Result ThrowIfFailed(Result result) =>
            result >= 0 ? result : throw new TinderwildException(result, null);

        internal static Result ThrowIfFailed(Result result, ErrorText error) =>
            result >= 0 ? result : throw new TinderwildException(result, error.Message.ToString());

        internal static int CheckIndex(int index, int length) =>
            (uint)index < (uint)length ? index : throw new ArgumentOutOfRangeException(nameof(index));

        // An empty span is passed as null, which the library refuses wherever the array is not optional.
        internal static void CheckLength(int length, ulong needed, string name)
        {
            if (length != 0 && (ulong)length < needed)
            {
                throw new ArgumentException($"It has {length} elements, and needs {needed}.", name);
            }
        }
    }

    public static unsafe partial class Native
    {
        // The file library finds the core only if that is already loaded, since no loader looks in a package's folder.
        static Native() => tw_version();
    }
}
